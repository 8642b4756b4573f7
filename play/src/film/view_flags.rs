//! The flags that change a film's own view, for the window and for export.

use flipbook_formats::animation::Header;
use flipbook_formats::{Diagnostic, View};
use flipbook_viewer::flags;

#[derive(clap::Args)]
#[command(next_help_heading = "View (`off` undoes the scene's own setting)")]
pub struct ViewFlags {
    /// Leave a trail that lasts so many seconds of film, or `all` the film [default: 1.5]
    #[arg(long, value_name = "SECONDS|all", num_args = 0..=1, default_missing_value = "on")]
    trails: Option<String>,
    #[command(flatten)]
    framing: Framing,
    /// Colour the bodies by speed, mass or id, or the bonds and objects by load
    #[arg(long, aliases = ["colour-by", "color_by"], value_name = "WHAT")]
    color_by: Option<String>,
    /// Show the bodies' names
    #[arg(long, value_name = "on|off", num_args = 0..=1, default_missing_value = "on")]
    names: Option<String>,
    /// Show velocities, as the way in so many seconds of film [default: 0.25]
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "on")]
    vectors: Option<String>,
    /// Show a grid with lines so far apart [default: to suit the zoom]
    #[arg(long, value_name = "DISTANCE", num_args = 0..=1, default_missing_value = "on")]
    grid: Option<String>,
    /// Show the forces on each body as labelled arrows, on one scale
    #[arg(long, value_name = "on|off", num_args = 0..=1, default_missing_value = "on")]
    forces: Option<String>,
    /// Leave a copy of each body at this interval of simulated time
    #[arg(long, value_name = "SECONDS")]
    strobe: Option<String>,
    /// Keep the shutter open for this share of each picture's time [default: 0.5]
    #[arg(long, alias = "motion_blur", value_name = "SHARE", num_args = 0..=1, default_missing_value = "on")]
    motion_blur: Option<String>,
    /// Show what the colours and the arrows of forces stand for
    #[arg(long, value_name = "on|off", num_args = 0..=1, default_missing_value = "on")]
    legend: Option<String>,
    /// Give each disc that turns a mark that shows it
    #[arg(long, alias = "spin_marks", value_name = "on|off", num_args = 0..=1, default_missing_value = "on")]
    spin_marks: Option<String>,
}

/// The flags that decide where in the picture a body is.
#[derive(clap::Args)]
pub struct Framing {
    /// Enlarge; 1 shows the whole room
    #[arg(long, value_name = "FACTOR")]
    zoom: Option<String>,
    /// The point of the scene in the middle of the picture
    #[arg(long, alias = "look_at", value_name = "X,Y", allow_hyphen_values = true)]
    look_at: Option<String>,
    /// Keep this in the middle: a body's name or id, center-of-mass, or the lowest, highest, leftmost or
    /// rightmost body, as in "lowest marble"
    #[arg(long, value_name = "BODY")]
    follow: Option<String>,
    /// Follow along one axis alone
    #[arg(long, alias = "follow_axis", value_name = "x|y|both")]
    follow_axis: Option<String>,
    /// Follow smoothly, so many seconds of film behind
    #[arg(long, alias = "follow_lag", value_name = "SECONDS")]
    follow_lag: Option<String>,
    /// Turn the picture with this body's orbit about what is followed, or else the centre of mass
    #[arg(long, alias = "turn_with", value_name = "BODY")]
    turn_with: Option<String>,
    /// The size of the picture, in whose pixels captions and graphs stand [default: the room's]
    #[arg(long, value_name = "WxH")]
    picture: Option<String>,
    /// Put sprites on whole pixels of the room
    #[arg(long, alias = "pixel_snap", value_name = "on|off", num_args = 0..=1, default_missing_value = "on")]
    pixel_snap: Option<String>,
}

/// A setting, and the value of its flag.
type Flag<'a> = (&'static str, &'a Option<String>);

fn given<'a>(flags: &[Flag<'a>]) -> Vec<(&'static str, &'a str)> {
    flags.iter().filter_map(|&(name, value)| Some((name, value.as_deref()?))).collect()
}

impl ViewFlags {
    fn overlays(&self) -> [Flag<'_>; 10] {
        [
            ("trails", &self.trails),
            ("color_by", &self.color_by),
            ("names", &self.names),
            ("vectors", &self.vectors),
            ("grid", &self.grid),
            ("forces", &self.forces),
            ("strobe", &self.strobe),
            ("motion_blur", &self.motion_blur),
            ("legend", &self.legend),
            ("spin_marks", &self.spin_marks),
        ]
    }

    /// The settings that are given, with their values.
    pub fn given(&self) -> Vec<(&'static str, &str)> {
        [given(&self.framing.flags()), given(&self.overlays())].concat()
    }

    pub fn applied_to(&self, header: &Header) -> Result<View, Diagnostic> {
        flags::view(header, &self.given())
    }

    /// The view of a mask or of flow, which has the bodies alone.
    pub fn bare(&self, header: &Header) -> Result<View, Diagnostic> {
        if let Some((name, _)) = self
            .overlays()
            .into_iter()
            .find(|(_, value)| value.as_ref().is_some_and(|value| value != "off"))
        {
            let cause = format!("`--{}` does not show in this layer", name.replace('_', "-"));
            return Err(Diagnostic::error(cause, "leave it out"));
        }
        Ok(self.framing.applied_to(header)?.bare())
    }
}

impl Framing {
    fn flags(&self) -> [Flag<'_>; 8] {
        [
            ("picture", &self.picture),
            ("zoom", &self.zoom),
            ("look_at", &self.look_at),
            ("follow", &self.follow),
            ("follow_axis", &self.follow_axis),
            ("follow_lag", &self.follow_lag),
            ("turn_with", &self.turn_with),
            ("pixel_snap", &self.pixel_snap),
        ]
    }

    pub fn is_given(&self) -> bool {
        self.flags().iter().any(|(_, value)| value.is_some())
    }

    pub fn applied_to(&self, header: &Header) -> Result<View, Diagnostic> {
        flags::view(header, &given(&self.flags()))
    }
}
