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
    /// Keep this in the middle: a body's name or id, or center-of-mass
    #[arg(long, value_name = "BODY")]
    follow: Option<String>,
    /// Turn the picture with this body's orbit about what is followed, or else the centre of mass
    #[arg(long, alias = "turn_with", value_name = "BODY")]
    turn_with: Option<String>,
}

fn set(
    view: &mut View,
    header: &Header,
    flags: &[(&str, &Option<String>)],
) -> Result<(), Diagnostic> {
    flags.iter().try_for_each(|(name, value)| {
        value.iter().try_for_each(|value| view.set_for(header, name, value))
    })
}

impl ViewFlags {
    fn overlays(&self) -> [(&'static str, &Option<String>); 7] {
        let Self { trails, color_by, names, vectors, grid, forces, strobe, framing: _ } = self;
        [
            ("trails", trails),
            ("color_by", color_by),
            ("names", names),
            ("vectors", vectors),
            ("grid", grid),
            ("forces", forces),
            ("strobe", strobe),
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
        let mut view = self.framing.applied_to(header)?;
        (view.trails, view.vectors, view.color_by) = (0.0, 0.0, ColorBy::Own);
        (view.forces, view.strobe) = (false, 0.0);
        Ok(view)
    }
}

impl Framing {
    pub fn is_given(&self) -> bool {
        [&self.zoom, &self.look_at, &self.follow, &self.turn_with].iter().any(|flag| flag.is_some())
    }

    pub fn applied_to(&self, header: &Header) -> Result<View, Diagnostic> {
        let mut view = header.view.clone();
        if self.look_at.is_some() {
            view.follow.clear();
        }
        let look_at = self.look_at.as_ref().map(|point| point.replace(',', " "));
        set(
            &mut view,
            header,
            &[("zoom", &self.zoom), ("look_at", &look_at), ("follow", &self.follow)],
        )?;
        set(&mut view, header, &[("turn_with", &self.turn_with)])?;
        if !view.turn_with.is_empty() && !header.knows(&view.turn_with) {
            return Err(Diagnostic::error(
                format!("the film has no body `{}` to turn with", view.turn_with),
                "write a name or id from `play table FILM --frames 0`",
            ));
        }
        if !matches!(view.follow.as_str(), "" | View::CENTER_OF_MASS) && !header.knows(&view.follow)
        {
            let remedy =
                "write a name or id from `play table FILM --frames 0`, or `center-of-mass`";
            return Err(Diagnostic::error(
                format!("the film has no body `{}` to follow", view.follow),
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
