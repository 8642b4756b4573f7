//! The flags that change a film's own view, for the window and for export.

use flipbook_formats::animation::{Header, Source};
use flipbook_formats::{ColorBy, Diagnostic, View};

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

/// A flag holds for the whole film, whatever that changes.
fn set(view: &mut View, header: &Header, flags: &[Flag]) -> Result<(), Diagnostic> {
    for &(name, value) in flags {
        let Some(value) = value else { continue };
        let value = if name == "look_at" { value.replace(',', " ") } else { value.clone() };
        view.set_for(header, name, &value)?;
        view.hold(name);
    }
    Ok(())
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

    pub fn applied_to(&self, header: &Header) -> Result<View, Diagnostic> {
        let mut view = self.framing.applied_to(header)?;
        set(&mut view, header, &self.overlays())?;
        check_shows(header, &view)?;
        Ok(view)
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
        let mut view = header.view.clone();
        let mut filling = view.clone();
        filling.zoom = 1.0;
        filling.fill_picture(&header.stage);
        if self.look_at.is_some() {
            view.follow.clear();
            view.hold("follow");
        }
        set(&mut view, header, &self.flags())?;
        // A zoom that only fills the scene's picture, or that is absent, is found anew for the flags.
        if self.zoom.is_none() && filling.zoom == view.zoom {
            view.zoom = 1.0;
            view.fill_picture(&header.stage);
        }
        if !view.turn_with.is_empty() && !header.knows(&view.turn_with) {
            return Err(Diagnostic::error(
                format!("the film has no body `{}` to turn with", view.turn_with),
                "write a name or id from `play table FILM --frames 0`",
            ));
        }
        let followed = match View::leader(&view.follow) {
            Some((_, name)) if !header.knows(&view.follow) => name,
            _ => &view.follow,
        };
        if !matches!(followed, "" | View::CENTER_OF_MASS) && !header.knows(followed) {
            let remedy = "write a name or id from `play table FILM --frames 0`, `center-of-mass`, \
                          or a leader such as `lowest NAME`";
            return Err(Diagnostic::error(
                format!("the film has no body `{followed}` to follow"),
                remedy,
            ));
        }
        Ok(view)
    }
}

/// Refuses a view that needs values which the film lacks.
pub fn check_shows(header: &Header, view: &View) -> Result<(), Diagnostic> {
    let needs_values = view.vectors > 0.0
        || view.forces
        || matches!(view.color_by, ColorBy::Speed | ColorBy::Mass | ColorBy::Load);
    if needs_values && header.source == Source::ClassicFilm {
        let remedy = "have `datagen` write a `.flip` file";
        return Err(Diagnostic::error(
            "a classic animation has no velocities, masses or forces",
            remedy,
        ));
    }
    Ok(())
}
