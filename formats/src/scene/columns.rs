//! The table of body columns, and the header row that names them.

use super::room::Collide;
use super::settings::Setting;
use super::value::Bounds::{Any, Between, NotNegative, Positive};
use super::value::{Field, Kind};
use crate::sheet::{Cell, Row};
use crate::words::{Word, closest, fold};
use crate::{Diagnostic, Report, limits};

words! {
    /// How the bodies of one row are arranged.
    Layout {
        /// Scattered without overlap.
        Random = "random",
        /// In rows and columns.
        Grid = "grid",
        /// In rows that nest in each other.
        Hex = "hex",
        /// In nesting rows that grow by one.
        Triangle = "triangle",
        /// In one row.
        Line = "line",
        /// Scattered over a disc.
        Disc = "disc" | "disk",
        /// On a circle.
        Ring = "ring",
        /// As a disc that turns, in balance with its own attraction.
        Galaxy = "galaxy",
    }
}

impl Layout {
    /// Whether it has rows and columns.
    pub fn is_lattice(self) -> bool {
        matches!(self, Self::Grid | Self::Hex | Self::Triangle | Self::Line)
    }
}

words! {
    /// Which way an orbit runs, as seen on screen.
    Sense {
        /// To the left at the top.
        Anticlockwise = "anticlockwise" | "counterclockwise" | "ccw",
        /// To the right at the top.
        Clockwise = "clockwise" | "cw",
    }
}

/// Defines `Column` and its table: topic, names, kind, default and meaning. A column's number decides its
/// random numbers, so a new one goes last.
macro_rules! columns {
    ($($variant:ident: $topic:ident, [$($name:literal),+], $kind:expr, $default:literal, $help:literal;)+) => {
        /// A column of `[bodies]`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Column {
            $(#[doc = $help] $variant,)+
        }

        pub(super) static COLUMNS: &[(Column, Field)] = &[$((
            Column::$variant,
            Field { names: &[$($name),+], kind: $kind, default: $default, help: $help },
        )),+];

        /// The topic of each of the [`COLUMNS`].
        #[cfg(test)]
        pub(super) static TOPICS: &[super::reference::Topic] = &[$(super::reference::Topic::$topic),+];
    };
}

const LEVEL: Kind = Kind::Range(Between(0.0, 255.0));
const HOW_MANY: Kind = Kind::Whole(1, limits::BODIES);

columns! {
    Name: Look, ["name", "label"], Kind::Text, "",
        "The name by which other rows refer to the body. With `count`, the bodies are \
         `name[0]`, `name[1]` and so on.";
    X: Motion, ["x"], Kind::Range(Any), "", "The x of the body's centre.";
    Y: Motion, ["y"], Kind::Range(Any), "", "The y of the body's centre.";
    Vx: Motion, ["vx"], Kind::Range(Any), "0", "The velocity along x.";
    Vy: Motion, ["vy"], Kind::Range(Any), "0", "The velocity along y.";
    Speed: Motion, ["speed", "v"], Kind::Range(Any), "", "The speed, in place of `vx` and `vy`.";
    Direction: Motion, ["direction", "heading"], Kind::Range(Any), "",
        "The direction of `speed`, in degrees anticlockwise from the right. Without it one body goes right, \
         and those of a `count` every way.";
    Radius: Shape, ["radius"], Kind::Range(Positive), "", "Makes a disc.";
    Width: Shape, ["width", "w"], Kind::Range(Positive), "", "With `height`, makes a rectangle.";
    Height: Shape, ["height", "h"], Kind::Range(Positive), "", "With `width`, makes a rectangle.";
    Points: Shape, ["points", "polygon"], Kind::Corners, "",
        "Makes a polygon, which may be concave: `x y x y …` of its corners in order, from `x`, `y`.";
    Sprite: Shape, ["sprite", "image"], Kind::Text, "",
        "A `[sprite]` or a PNG, JPEG, GIF or BMP file, one pixel to a pixel of the room, or stretched to \
         `width` and `height` or over a disc. It collides as its opaque pixels, or as that disc.";
    DrawRadius: Look, ["draw_radius"], Kind::Number(Positive), "",
        "The least radius in pixels at which the body is drawn, so that a planet at true scale stays visible.";
    Mass: Shape, ["mass", "m"], Kind::Range(Positive), "", "The mass. Without a size, it makes a disc of radius √mass.";
    Density: Shape, ["density"], Kind::Range(Positive), "1",
        "The mass per area, in place of `mass`. With `mass` and no size, it gives the radius.";
    Color: Look, ["color"], Kind::Colors, "",
        "The colour, which by default comes from a palette. `red|blue` picks one for each body.";
    Red: Look, ["r", "red"], LEVEL, "", "The red part of the colour, in place of `color`: from 0 to 255, or as a share from 0 to 1.";
    Green: Look, ["g", "green"], LEVEL, "", "The green part, with `r` and `b`.";
    Blue: Look, ["b", "blue"], LEVEL, "", "The blue part, with `r` and `g`.";
    Fixed: Contacts, ["fixed", "static"], Kind::Flag, "no", "With `yes` the body never moves. It still attracts.";
    Pulls: Contacts, ["pulls"], Kind::Flag, "yes",
        "With `no` the body feels attraction and exerts none, which makes many such bodies fast.";
    Collide: Contacts, ["collide", "collision"], Kind::Word(Collide::SPELLINGS), "",
        "Overrides the room's setting.";
    Restitution: Contacts, ["restitution", "elasticity"], Kind::Range(Between(0.0, 1.0)), "",
        "Overrides the room's setting. If both bodies have their own, the smaller counts.";
    Friction: Contacts, ["friction"], Kind::Range(NotNegative), "",
        "Overrides the room's setting. If both bodies have their own, the smaller counts.";
    Angle: Motion, ["angle"], Kind::Range(Any), "0", "The angle in degrees anticlockwise, about `x`, `y`.";
    Spin: Motion, ["spin"], Kind::Range(Any), "0", "The spin in degrees per unit of time, anticlockwise.";
    Orbit: Motion, ["orbit", "orbits"], Kind::Text, "",
        "A body's name. Adds the velocity of a circular orbit around it, and without `x` and `y` \
         places this row around it.";
    OrbitDirection: Motion, ["orbit_direction"], Kind::Word(Sense::SPELLINGS), "anticlockwise",
        "Which way an `orbit` or a `galaxy` turns.";
    Count: Groups, ["count"], Kind::Whole(0, limits::BODIES), "1", "How many bodies the row makes.";
    Layout: Groups, ["layout"], Kind::Word(Layout::SPELLINGS), "random", "How the bodies of the row are arranged.";
    Spread: Groups, ["spread"], Kind::Number(Positive), "", "How far from `x`, `y` the bodies reach.";
    Columns: Groups, ["columns", "cols"], HOW_MANY, "", "How many bodies stand in one row of a lattice.";
    Spacing: Groups, ["spacing"], Kind::Number(Positive), "", "The distance from centre to centre in a lattice.";
    Start: Time, ["start"], Kind::Range(NotNegative), "0",
        "The time at which the body enters. It waits until its place is free. A range makes a fountain.";
    End: Time, ["end"], Kind::Range(NotNegative), "", "The time at which the body leaves.";
    Stiffness: Objects, ["stiffness"], Kind::Range(Positive), "",
        "Makes an object: a particle for each pixel, held to its eight neighbours by springs of \
         this force per length.";
    Strength: Objects, ["strength"], Kind::Range(Positive), "", "The force above which such a spring breaks.";
    Damping: Objects, ["damping"], Kind::Range(NotNegative), "",
        "The force per speed with which such a spring resists stretching. If absent, it follows \
         from the restitution.";
    Turns: Contacts, ["turns"], Kind::Flag, "", "Overrides the room's setting.";
}

impl Column {
    pub(super) fn named(name: &str) -> Option<Self> {
        let folded = fold(name);
        Self::listed_as(&folded).or_else(|| Self::of_an_axis(&folded))
    }

    pub(super) fn is_name(name: &str) -> bool {
        Self::named(name).is_some()
    }

    fn listed_as(folded: &str) -> Option<Self> {
        COLUMNS.iter().find(|(_, field)| field.is_named(folded)).map(|(column, _)| *column)
    }

    /// A position or velocity as other programs name it: `pos_x`, `xvel`, `v0x`, `initial y`.
    fn of_an_axis(folded: &str) -> Option<Self> {
        let mut prefixes = ["initial", "init", "start"].into_iter();
        let name = prefixes
            .find_map(|prefix| folded.strip_prefix(prefix))
            .unwrap_or(folded)
            .replacen('0', "", 1);
        [('x', Self::X, Self::Vx), ('y', Self::Y, Self::Vy)].into_iter().find_map(
            |(axis, position, velocity)| match name.strip_prefix(axis).or(name.strip_suffix(axis))?
            {
                "" | "pos" | "position" | "coord" | "coordinate" => Some(position),
                "v" | "vel" | "velocity" | "speed" => Some(velocity),
                _ => None,
            },
        )
    }

    pub(super) fn field(self) -> &'static Field {
        &COLUMNS[self as usize].1
    }
}

/// What each cell of a table's rows means.
pub(super) struct Heading {
    slots: Vec<Slot>,
    row: Row,
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Known(Column),
    /// One with a name that means nothing here.
    Unknown,
    /// An index, a column of remarks, or one that is already reported as wrong.
    Ignored,
    Unnamed,
}

impl Heading {
    pub fn read(row: &Row, report: &mut Report) -> Self {
        let listed: Vec<Column> =
            row.cells().filter_map(|cell| Column::listed_as(&fold(cell.text))).collect();
        // Beside `x`, a column such as `x0` is something else.
        let meaning = |name: &str| {
            Column::listed_as(&fold(name))
                .or(Column::named(name).filter(|column| !listed.contains(column)))
        };
        let mut heading = Self { slots: Vec::new(), row: row.clone() };
        for (index, cell) in row.cells().enumerate() {
            let slot = match meaning(cell.text) {
                Some(column) if heading.position(column).is_some() => {
                    let cause = format!("there are two `{}` columns", column.field().name());
                    report.push(cell.error(cause, "keep one of them"));
                    Slot::Ignored
                }
                Some(column) => Slot::Known(column),
                None if cell.is_empty() && index > 0 => Slot::Unnamed,
                None if cell.is_empty() || cell.text.starts_with('#') => Slot::Ignored,
                None if Column::is_name(cell.text) => {
                    report.push(ignored(cell));
                    Slot::Unknown
                }
                None => {
                    report.push(unknown(cell));
                    Slot::Unknown
                }
            };
            heading.slots.push(slot);
        }
        report.keep(heading.check_channels(row));
        heading
    }

    /// Whether a row is a rule, or a marker such as `END DATA`, rather than a body.
    pub fn passes_over(&self, row: &Row) -> bool {
        let is_rule = |cell: Cell| cell.text.chars().all(|mark| "-=_*~+|: ".contains(mark));
        let is_label = match self.slots[0] {
            Slot::Known(column) if column != Column::Name => {
                row.cell(0).text.starts_with(char::is_alphabetic)
                    && column.field().read(row.cell(0)).is_err()
            }
            _ => true,
        };
        let is_alone = row.len() == 1 && row.width < self.slots.len();
        let has_places = self.position(Column::X).is_some() && self.position(Column::Y).is_some();
        (row.cells().all(is_rule) && row.cell(0).text.len() > 2)
            || (is_alone && is_label && has_places)
    }

    /// Refuses a table that lacks `x` or `y`, if `row` has numbers under unknown names that could be
    /// them. It does so once.
    pub fn check_unknown_numbers(&mut self, row: &Row) -> Result<(), Diagnostic> {
        if self.position(Column::X).is_some() && self.position(Column::Y).is_some() {
            return Ok(());
        }
        let holds_number =
            |&index: &usize| self.slots[index] == Slot::Unknown && row.cell(index).is_number();
        let places: Vec<usize> = (0..self.slots.len()).filter(holds_number).collect();
        let Some(&first) = places.first() else { return Ok(()) };
        places.iter().for_each(|&index| self.slots[index] = Slot::Ignored);
        let names: Vec<String> =
            places.iter().take(20).map(|&index| self.row.cell(index).quoted()).collect();
        Err(self.row.cell(first).error(
            format!(
                "the numbers under {} would be ignored, and the bodies placed at random",
                names.join(", ")
            ),
            "name the positions `x` and `y`, or start the name of a column of remarks with `#`",
        ))
    }

    /// `r` and `g` are colours only beside each other and `b`.
    fn check_channels(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let found = [Column::Red, Column::Green, Column::Blue].map(|column| self.position(column));
        let present: Vec<usize> = found.into_iter().flatten().collect();
        let Some(&first) = present.first().filter(|_| present.len() < 3) else { return Ok(()) };
        present.iter().for_each(|&index| self.slots[index] = Slot::Ignored);
        let cell = row.cell(first);
        Err(match (present.len(), fold(cell.text).as_str()) {
            (1, "r") => {
                cell.error("`r` is ambiguous", "write `radius`, or add `g` and `b` for a colour")
            }
            (1, "g") => ambiguous_g(cell),
            _ => cell.error("a colour lacks a channel", "give all of `r`, `g` and `b`, or `color`"),
        })
    }

    pub fn position(&self, column: Column) -> Option<usize> {
        self.slots.iter().position(|slot| *slot == Slot::Known(column))
    }

    /// The filled cells of a row, by column.
    pub fn cells<'a>(
        &self,
        row: &'a Row,
    ) -> impl Iterator<Item = Result<(Column, Cell<'a>), Diagnostic>> {
        let filled = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
        filled.filter_map(|(index, cell)| match self.slots.get(index) {
            Some(Slot::Known(column)) => Some(Ok((*column, cell))),
            Some(Slot::Unknown | Slot::Ignored) => None,
            Some(Slot::Unnamed) | None => Some(Err(cell.error(
                format!("{} stands under no column", cell.quoted()),
                "name the column in the header, or look for a stray separator or decimal comma",
            ))),
        })
    }
}

pub(super) fn ambiguous_g(cell: Cell) -> Diagnostic {
    cell.error(
        format!("{} is ambiguous", cell.quoted()),
        "in `[room]`, `gravity` is a uniform pull downward and `attraction` is Newton's G",
    )
}

/// An error if the name is close to a known one, or one with a unit; else a warning.
pub(super) fn unknown(cell: Cell) -> Diagnostic {
    let cause = format!("unknown column {}", cell.quoted());
    if Setting::named(cell.text).is_some() {
        return cell.error(cause, "this is a setting: put it in `[room]`");
    }
    let without_unit = cell
        .text
        .split_once(['(', '[', '/', '_', ' '])
        .and_then(|(name, unit)| (unit.len() <= 2 || unit.ends_with([')', ']'])).then_some(name));
    let known = COLUMNS.iter().flat_map(|(_, field)| field.names).copied();
    let meant = without_unit.and_then(Column::named);
    match meant.or_else(|| closest(cell.text, known).and_then(Column::named)) {
        Some(column) => cell.error(cause, format!("did you mean `{}`?", column.field().name())),
        None => ignored(cell),
    }
}

fn ignored(cell: Cell) -> Diagnostic {
    cell.error(format!("unknown column {}", cell.quoted()), "it is ignored").lenient()
}
