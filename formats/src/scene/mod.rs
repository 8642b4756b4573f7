//! The scene that a user writes, in either dialect. `scene.md` is the reference.

/// The dimension that a row of a table names, or none.
macro_rules! dimension {
    () => {
        Dimension::NONE
    };
    ($name:ident) => {
        Dimension::$name
    };
}

mod bodies;
mod bonds;
mod changes;
mod classic;
mod colors;
mod columns;
mod consistency;
mod context;
mod dialect;
pub mod draft;
mod files;
mod fingerprint;
mod fit;
mod followers;
mod heading;
mod lettering;
mod lists;
mod live;
mod looks;
mod named;
mod names;
mod notes;
mod overlays;
mod photos;
mod pictures;
mod polygon;
mod prelude;
mod reference;
mod room;
mod room_reader;
mod rules;
pub mod runs;
mod section_columns;
mod settings;
mod small_table;
mod sounds;
mod source;
pub mod syntax;
mod value;
mod variables;

use std::path::{Path, PathBuf};

pub use bodies::{BodyRow, Member};
pub use bonds::{BondRow, Ends};
pub use changes::{Change, Edit, RoomEdit, Target};
pub use columns::{Column, Layout, Sense};
use dialect::Dialect;
pub(crate) use dialect::starts_named_scene;
use files::Files;
pub use files::HeldFiles;
pub use live::{Input, Live, Quantity};
pub use photos::Photo;
pub use reference::{Description, descriptions, settings_summary};
pub use room::{Collide, Engine, EventDetail, ForceLaw, Integrator, MergeRadius, Precision, Room};
pub use rules::*;
use source::Source;
pub use value::Span;

use crate::animation::{self, Header, Look, SceneInputs, Variable};
use crate::sheet::{Row, Sheet};
use crate::sound::Soundtrack;
use crate::workbook::CellNames;
use crate::{Caption, Diagnostic, Graph, Picture, Report, UnitSystem, Walls};

/// A room and the rows that fill it with bodies.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The settings.
    pub room: Room,
    /// One entry for each row of bodies, in the file's order.
    pub rows: Vec<BodyRow>,
    /// The rows of `[bonds]`.
    pub bonds: Vec<BondRow>,
    /// The rows of `[changes]` but those of the view, in order of time.
    pub changes: Vec<Change>,
    /// The rows of `[changes]` that are of the view, in order of time.
    pub view_changes: Vec<Change>,
    /// The rows of `[rules]`.
    pub rules: Rules,
    /// What sets off each row of `[sound]`.
    pub sound_causes: Vec<Cause>,
    /// What those rows play.
    pub soundtrack: Soundtrack,
    /// The rows of `[text]`.
    pub captions: Vec<Caption>,
    /// The rows of `[graphs]`.
    pub graphs: Vec<Graph>,
    /// The rows of `[variables]`.
    pub variables: Vec<Variable>,
    /// The values of the variables at the start.
    pub values: Vec<f64>,
    /// The units of all its numbers, if the room is sized in units.
    pub units: Option<UnitSystem>,
    /// The bodies whose `pressure` a caption or a graph reads, in order.
    pub gauged: Vec<Member>,
    /// What [`BodyRow::look`] refers to.
    pub looks: Vec<Look>,
    /// What the looks and the backdrop refer to.
    pub pictures: Vec<Picture>,
    /// The pictures from which bodies take their colours.
    pub photos: Vec<Photo>,
    /// What the user should hear about the file.
    pub warnings: Report,
    /// What the names in its formulas mean.
    scope: variables::Variables,
    is_classic: bool,
    images: Vec<PathBuf>,
    inputs: SceneInputs,
    text: String,
    /// The names of the cells, if the text came from a workbook.
    cell_names: Option<CellNames>,
    fit: fit::Fit,
}

impl Scene {
    /// Reads a scene file. Each override is a room setting or a variable and its value, as `--set` takes them.
    pub fn open(path: &Path, overrides: &[(String, String)]) -> Result<Self, Report> {
        Self::from_bytes(&Self::bytes_of(path)?, path, overrides)
    }

    /// The content of a scene file, or enough of it to see that it is past the limit.
    pub fn bytes_of(path: &Path) -> Result<Vec<u8>, Report> {
        source::read(path).map_err(|error| {
            let remedy = "name a scene file, or start from a sample: `datagen new` lists them";
            Diagnostic::error(format!("cannot read the scene: {error}"), remedy)
                .in_file(path.display())
                .into()
        })
    }

    /// Reads bytes as if they were the file at `path`.
    pub fn from_bytes(
        bytes: &[u8],
        path: &Path,
        overrides: &[(String, String)],
    ) -> Result<Self, Report> {
        let source = Source::of_bytes(bytes).map_err(|error| error.in_file(path.display()))?;
        Self::from_source(source, path, Self::files_beside(path), overrides)
    }

    /// Reads a text as if it were the file at `path`.
    pub fn from_text(
        text: &str,
        path: &Path,
        overrides: &[(String, String)],
    ) -> Result<Self, Report> {
        Self::from_source(
            Source::of_text(text.to_owned()),
            path,
            Self::files_beside(path),
            overrides,
        )
    }

    /// Reads the bytes of a scene that names only files in memory. `name` is for messages.
    pub fn from_memory(
        bytes: &[u8],
        name: &str,
        files: &HeldFiles,
        overrides: &[(String, String)],
    ) -> Result<Self, Report> {
        let source = Source::of_bytes(bytes).map_err(|error| error.in_file(name))?;
        Self::from_source(source, Path::new(name), Files::Held(files), overrides)
    }

    /// The text that [`from_bytes`](Self::from_bytes) would read, whether or not it is a sound scene,
    /// and what the user should hear about its encoding.
    pub fn text_of(bytes: &[u8]) -> Result<(String, Report), Diagnostic> {
        Source::of_bytes(bytes).map(|source| (source.text, source.notes))
    }

    fn files_beside(path: &Path) -> Files<'_> {
        Files::Folder(path.parent().unwrap_or(Path::new("")))
    }

    fn from_source(
        source: Source,
        path: &Path,
        files: Files,
        overrides: &[(String, String)],
    ) -> Result<Self, Report> {
        let scene = Self::read(source, files, overrides);
        let mut scene = scene.map_err(|report| report.in_file(path.display()))?;
        scene.warnings = scene.warnings.in_file(path.display());
        Ok(scene)
    }

    /// Reads the bytes of a scene whose image files are in `folder`.
    pub fn parse(
        bytes: &[u8],
        folder: &Path,
        overrides: &[(String, String)],
    ) -> Result<Self, Report> {
        Self::read(Source::of_bytes(bytes)?, Files::Folder(folder), overrides)
    }

    fn read(
        source: Source,
        files: Files,
        assignments: &[(String, String)],
    ) -> Result<Self, Report> {
        let Source { text, cell_names, notes: mut report } = source;
        let overrides: Vec<Row> =
            assignments.iter().map(|(name, value)| Row::from_assignment(name, value)).collect();
        let dialect = Dialect::of(Sheet::new(text.as_bytes(), Column::is_name)?);
        let sheet = Sheet::thorough(text.as_bytes(), Column::is_name, &mut report)?;
        let ahead = dialect.content(sheet.reopened(text.as_bytes())?).flatten();
        let variables = prelude::read(ahead, &text, &overrides, &mut report);
        // Every cell that reads a faulty variable would be reported too.
        if report.has_errors() {
            return Err(report.in_workbook(cell_names.as_ref()));
        }
        let rows = dialect.content(sheet);
        let scene = match dialect {
            Dialect::Classic { .. } => {
                classic::read(rows, files, &overrides, &variables, &mut report)
            }
            _ => named::read(rows, &text, files, &overrides, &variables, &mut report),
        };
        let mut scene = Self { text, cell_names, scope: variables, ..scene };
        scene.inputs.overrides = assignments.to_vec();
        if matches!(dialect, Dialect::BareTable { .. })
            && scene.units.is_none()
            && !report.has_errors()
        {
            let given =
                || overrides.iter().filter_map(|row| settings::Setting::named(row.cell(0).text));
            let is_given = |name: &str| given().any(|setting| setting.field.name() == name);
            if let Some(note) = fit::apply(&mut scene, is_given) {
                report.push(note);
            }
        }
        if !report.has_errors() {
            report.keep(scene.check_spins());
        }
        let report = report.in_workbook(scene.cell_names.as_ref());
        if report.has_errors() { Err(report) } else { Ok(Self { warnings: report, ..scene }) }
    }

    /// Whether the bodies of a row turn. An object does, by the motion of its particles.
    pub fn turns(&self, row: &BodyRow) -> bool {
        row.flag(Column::Turns).unwrap_or(self.room.turns)
    }

    fn check_spins(&self) -> Result<(), Diagnostic> {
        let turning = |row: &BodyRow| {
            let is_free = !row.is_object() && row.flag(Column::Fixed) != Some(true);
            let column = [Column::Spin, Column::Torque].into_iter().find(|&own| row.has_some(own));
            column.filter(|_| is_free && !self.turns(row)).map(|column| column.field().name())
        };
        let Some((row, column)) = self.rows.iter().find_map(|row| Some((row, turning(row)?)))
        else {
            return Ok(());
        };
        let cause = format!("a body that does not turn has a `{column}`");
        let remedy = format!("set its `turns` to `yes`, or empty its `{column}`");
        Err(self.locate(row, Diagnostic::error(cause, remedy)))
    }

    /// The text that the scene was read from. That of a workbook is its sheet as CSV.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The lines of the comment that a scene's text starts with.
    pub fn description(text: &str) -> Vec<&str> {
        let lines = text.lines().map_while(|line| line.trim_start_matches('"').strip_prefix("# "));
        lines
            .map(|line| line.trim_end_matches([',', ';', '\t']).trim_end_matches('"').trim())
            .collect()
    }

    /// Whether it was read from an `.xlsx` or `.ods` file.
    pub fn is_workbook(&self) -> bool {
        self.cell_names.is_some()
    }

    /// The cells of a scene's text that could name its images, fonts and sounds, as paths from its folder.
    pub fn image_names(text: &str) -> Vec<PathBuf> {
        let rows = Sheet::new(text.as_bytes(), Column::is_name).into_iter().flatten().flatten();
        let names = |row: Row| -> Vec<PathBuf> {
            let texts = row.cells().map(|cell| colors::photo_name(cell.text).unwrap_or(cell.text));
            texts
                .filter(|text| pictures::Pictures::is_file_name(text))
                .map(files::path_of)
                .collect()
        };
        rows.filter(|row| !row.is_comment()).flat_map(names).collect()
    }

    /// Whether it is written in the classic dialect.
    pub fn is_classic(&self) -> bool {
        self.is_classic
    }

    /// The files of its images, fonts and sounds.
    pub fn images(&self) -> &[PathBuf] {
        &self.images
    }

    /// Gives each row a look of its own, so that the look of a body in the film is its row.
    pub fn separate_looks(&mut self) {
        let shared = std::mem::take(&mut self.looks);
        for (number, row) in (0..).zip(&mut self.rows) {
            self.looks.push(shared[std::mem::replace(&mut row.look, number) as usize].clone());
        }
    }

    /// The start of this scene's film.
    pub fn header(&self) -> Header {
        let cast_is_constant = self.room.stage.walls != Walls::Remove
            && matches!(self.room.collide, Collide::Bounce | Collide::Pass);
        Header {
            stage: self.room.stage,
            source: if self.is_classic && cast_is_constant {
                animation::Source::ClassicScene
            } else {
                animation::Source::NamedScene
            },
            scene: self.text.clone(),
            inputs: self.inputs.clone(),
            view: self.room.view.clone(),
            captions: self.captions.clone(),
            looks: self.looks.clone(),
            pictures: self.pictures.clone(),
            units: self.units,
            variables: self.variables.clone(),
            graphs: self.graphs.clone(),
            font: self.room.font.clone(),
            soundtrack: self.soundtrack.clone(),
        }
    }

    /// Points `diagnostic` at the line that `row` was read from.
    pub fn locate(&self, row: &BodyRow, diagnostic: Diagnostic) -> Diagnostic {
        self.at_line(row.line, diagnostic)
    }

    /// Points `diagnostic` at the line that a row of `[bonds]` was read from.
    pub fn locate_bond(&self, row: &BondRow, diagnostic: Diagnostic) -> Diagnostic {
        self.at_line(row.line, diagnostic)
    }

    /// Says where a fault of this scene's simulation is: in the `file`, and in which cell of a workbook.
    pub fn in_file(&self, diagnostic: Diagnostic, file: impl std::fmt::Display) -> Diagnostic {
        diagnostic.in_workbook(self.cell_names.as_ref()).in_file(file)
    }

    fn at_line(&self, line: usize, diagnostic: Diagnostic) -> Diagnostic {
        let mut lines =
            self.text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
        match lines.nth(line - 1) {
            Some(text) => {
                diagnostic.at(line, text, 0..text.len()).in_workbook(self.cell_names.as_ref())
            }
            None => diagnostic,
        }
    }

    /// Adds a look, unless it is the same as the last one, and gives its index.
    fn add_look(&mut self, look: Look) -> u32 {
        if self.looks.last() != Some(&look) {
            self.looks.push(look);
        }
        self.looks.len() as u32 - 1
    }
}

/// The error for a file all of whose rows have been passed over.
fn no_body() -> Diagnostic {
    Diagnostic::error(
        "no row of this file is read as a body, so the film would be empty",
        "put a header such as `name,x,y,radius` above the rows, and use one separator throughout",
    )
}
