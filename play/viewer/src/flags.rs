//! A film's own view, changed by the flags of a command.

use flipbook_formats::animation::{Header, Source};
use flipbook_formats::{ColorBy, Diagnostic, View};

/// The film's view with each of these settings given its value. It refuses what the film cannot show.
pub fn view(header: &Header, flags: &[(&str, &str)]) -> Result<View, Diagnostic> {
    let has = |setting: &str| flags.iter().any(|&(name, _)| name == setting);
    let mut view = header.view.clone();
    let mut filling = view.clone();
    filling.zoom = 1.0;
    filling.fill_picture(&header.stage);
    if has("look_at") {
        view.follow.clear();
        view.hold("follow");
    }
    set(&mut view, header, flags)?;
    // A zoom that only fills the scene's picture, or that is absent, is found anew for the flags.
    if !has("zoom") && filling.zoom == view.zoom {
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
    check_shows(header, &view)?;
    Ok(view)
}

/// A flag holds for the whole film, whatever that changes.
fn set(view: &mut View, header: &Header, flags: &[(&str, &str)]) -> Result<(), Diagnostic> {
    for &(name, value) in flags {
        let value = if name == "look_at" { value.replace(',', " ") } else { value.to_owned() };
        view.set_for(header, name, &value)?;
        View::SETTINGS.iter().filter(|own| **own == name).for_each(|setting| view.hold(setting));
    }
    Ok(())
}

/// Refuses a view that needs values which the film lacks.
pub(crate) fn check_shows(header: &Header, view: &View) -> Result<(), Diagnostic> {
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
