//! The named dialect: sections of settings, bodies, sprites, bonds and so on.

use super::bonds::{self, BondTable};
use super::changes::{self, ChangeTable, Timeline};
use super::context::Context;
use super::dialect::{is_heading, names_a_column, section_title};
use super::files::Files;
use super::followers::{self, Followers};
use super::heading::Heading;
use super::looks::LookCells;
use super::names::{self, Names};
use super::overlays::{self, CaptionTable, GraphTable, Overlays};
use super::photos::PhotoCells;
use super::pictures::{Drawing, Pictures};
use super::room_reader::RoomReader;
use super::rules::{self, RuleTable};
use super::small_table::Deferred;
use super::sounds::{self, SoundReader, SoundTable};
use super::syntax::Table;
use super::variables::Variables;
use super::{BodyRow, Change, Column, Scene, bodies, lettering};
use crate::animation::SceneInputs;
use crate::sheet::Row;
use crate::sound::Soundtrack;
use crate::words::{closest, fold, one_of};
use crate::{Diagnostic, Report, limits};

enum Section {
    Room,
    /// `[bodies]`, with its header once that is read.
    Bodies(Option<Heading>),
    Sprite(Drawing),
    /// One that may name any body, and whether its header is yet to come.
    Deferred(Table, bool),
    /// `[variables]`, which has been read ahead, or one that is already reported as wrong.
    Skipped,
}

struct Reader<'a> {
    scene: Scene,
    room: RoomReader<'a>,
    variables: &'a Variables,
    pictures: Pictures<'a>,
    section: Section,
    bodies: u64,
    /// Whether a row among those of the bodies has been skipped.
    has_skipped: bool,
    looks: LookCells,
    photos: PhotoCells,
    later: LaterSections,
    report: &'a mut Report,
}

/// The sections that may name any body. They are read once all bodies are known.
#[derive(Default)]
struct LaterSections {
    bonds: Deferred<BondTable>,
    changes: Deferred<ChangeTable>,
    captions: Deferred<CaptionTable>,
    graphs: Deferred<GraphTable>,
    rules: Deferred<RuleTable>,
    sounds: Deferred<SoundTable>,
}

pub(super) fn read(
    rows: impl Iterator<Item = Result<Row, Diagnostic>>,
    text: &str,
    files: Files,
    overrides: &[Row],
    variables: &Variables,
    report: &mut Report,
) -> Scene {
    let mut pictures = Pictures::new(files);
    let mut reader = Reader {
        scene: Scene { text: text.to_owned(), ..Scene::default() },
        room: RoomReader::new(variables, &mut pictures),
        variables,
        pictures,
        section: Section::Bodies(None),
        bodies: 0,
        has_skipped: false,
        looks: LookCells::default(),
        photos: PhotoCells::default(),
        later: LaterSections::default(),
        report,
    };
    for row in rows {
        if let Err(problem) = row.and_then(|row| reader.read(&row)) {
            reader.report.push(problem);
        }
        if reader.report.is_full() {
            return reader.scene;
        }
    }
    reader.finish(overrides)
}

impl Reader<'_> {
    fn read(&mut self, row: &Row) -> Result<(), Diagnostic> {
        if let Some(title) = section_title(row) {
            return self.open(row, title);
        }
        match &mut self.section {
            Section::Sprite(_) if row.is_comment() && is_remark(row) => {}
            Section::Sprite(drawing) => drawing.read(row, self.report),
            _ if row.is_comment() => {}
            Section::Skipped => {}
            Section::Deferred(table, is_first) => {
                let (later, is_first) = (&mut self.later, std::mem::take(is_first));
                match table {
                    Table::Bonds => later.bonds.take(row, is_first, bonds::heading)?,
                    Table::Changes => later.changes.take(row, is_first, changes::heading)?,
                    Table::Text => later.captions.take(row, is_first, overlays::caption_heading)?,
                    Table::Graphs => later.graphs.take(row, is_first, overlays::graph_heading)?,
                    Table::Rules => later.rules.take(row, is_first, rules::heading)?,
                    _ => later.sounds.take(row, is_first, sounds::heading)?,
                }
            }
            Section::Room if is_heading(row) && row.len() > 2 => {
                self.section = Section::Skipped;
                let remedy =
                    "write one `setting,value` a row, and `[bodies]` above a table of bodies";
                return Err(row.error("a table's header stands in `[room]`", remedy));
            }
            Section::Room => self.room.read(row, &mut self.pictures)?,
            Section::Bodies(None) if !names_a_column(row) => {
                if row.is_title() {
                    self.has_skipped = true;
                    return Err(row.skipped_as_title());
                }
                self.section = Section::Skipped;
                let remedy = "start the table with its column names, such as `name,x,y,radius`";
                return Err(row.error("this row names no known column", remedy));
            }
            Section::Bodies(heading @ None) => {
                *heading =
                    Some(Heading::read(&row.clone().unlabelled(Column::is_name), self.report))
            }
            Section::Bodies(Some(heading))
                if heading.passes_over(row, Context::of(self.variables)) =>
            {
                self.has_skipped = true;
                let remedy = "start it with `#`; a body that has only a name needs an empty cell for each column";
                return Err(row.error("this row is no body, and is skipped", remedy).lenient());
            }
            Section::Bodies(Some(heading)) => {
                if let Some(body) = BodyRow::read(row, heading, self.variables, self.report) {
                    if body.is_placed_at_random() {
                        heading.check_unknown_numbers(row)?;
                    }
                    self.looks.keep(self.scene.rows.len(), &body, row, heading);
                    self.photos.keep(self.scene.rows.len(), &body, row, heading);
                    self.add(body, row)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, body: BodyRow, row: &Row) -> Result<(), Diagnostic> {
        self.bodies += u64::from(body.count());
        if self.bodies > limits::BODIES {
            let cause = format!("the scene has more than {} bodies", limits::BODIES);
            return Err(row.error(cause, "lower `count`"));
        }
        self.scene.rows.push(body);
        Ok(())
    }

    fn open(&mut self, row: &Row, title: &str) -> Result<(), Diagnostic> {
        const SECTIONS: [&str; 10] = [
            "room",
            "variables",
            "bodies",
            "sprite",
            "bonds",
            "changes",
            "text",
            "graphs",
            "rules",
            "sound",
        ];
        self.close();
        let (kind, rest) = title.split_once(' ').unwrap_or((title, ""));
        self.section = match Table::titled(title) {
            Some(Table::Room) => Section::Room,
            Some(Table::Bodies) => Section::Bodies(None),
            Some(Table::Variables) => Section::Skipped,
            Some(table) => Section::Deferred(table, true),
            None if fold(kind) == "sprite" => Section::Sprite(Drawing::new(row, rest.trim())),
            _ => {
                let remedy = match closest(kind, SECTIONS.into_iter()) {
                    Some(section) => format!("did you mean `[{section}]`?"),
                    None => format!("a section is {}", one_of(SECTIONS.into_iter())),
                };
                return Err(row.error(format!("unknown section {}", row.cell(0).quoted()), remedy));
            }
        };
        match row.filled_from(1) {
            Some(extra) => {
                Err(extra.error("a section line holds more", "move this to the next line"))
            }
            None => Ok(()),
        }
    }

    fn close(&mut self) {
        if let Section::Sprite(drawing) = std::mem::replace(&mut self.section, Section::Skipped) {
            self.report.keep(drawing.finish(&mut self.pictures));
        }
    }

    fn finish(mut self, overrides: &[Row]) -> Scene {
        self.close();
        if self.bodies == 0 && !self.report.has_errors() {
            self.report.push(match self.has_skipped {
                true => super::no_body(),
                false => Diagnostic::warning("the room is empty", "add rows under `[bodies]`"),
            });
        }
        if let Some(line) = bodies::scale_color_shares(&mut self.scene.rows).map(|row| row.line) {
            let cause = "`r,g,b` are read as levels from 0 to 255, so this colour is nearly black";
            let warning = Diagnostic::warning(cause, "write 255 in place of 1");
            self.report.push(self.scene.at_line(line, warning));
        }
        self.scene.room = self.room.finish(overrides, &mut self.pictures, self.report);
        lettering::outline_texts(&mut self.scene, self.report);
        self.looks.make_looks(&mut self.scene, &mut self.pictures, self.report);
        // With rows missing for their errors, names would be reported missing too.
        if !self.report.has_errors() {
            self.photos.read(&mut self.scene, &mut self.pictures, self.report);
            self.link_rows();
            self.read_sections();
            lettering::check_letters(&self.scene, self.report);
        }
        let Variables { list, values, system, .. } = self.variables;
        Scene {
            variables: list.clone(),
            values: values.clone(),
            units: self.scene.room.is_sized_in_units().then_some(*system),
            pictures: self.pictures.all,
            images: self.pictures.files,
            inputs: SceneInputs { overrides: Vec::new(), files: self.pictures.contents },
            ..self.scene
        }
    }

    /// Finds the bodies that the rows of bodies name.
    fn link_rows(&mut self) {
        let names = Names::of(&self.scene.rows);
        let [hosts, supports] = [Column::Orbit, Column::On]
            .map(|column| names::bases(&self.scene, column, &names, self.report));
        let mut linked = Vec::new();
        for (index, row) in self.scene.rows.iter().enumerate().filter(|(_, row)| row.names_others())
        {
            let mut row = row.clone();
            self.report.keep(row.find_others(&names));
            linked.push((index, row));
        }
        linked.into_iter().for_each(|(index, row)| self.scene.rows[index] = row);
        for ((row, host), support) in self.scene.rows.iter_mut().zip(hosts).zip(supports) {
            (row.host, row.support) = (host, support);
        }
    }

    /// Reads the sections that may name any body.
    fn read_sections(&mut self) {
        let (scene, report) = (&mut self.scene, &mut *self.report);
        let (names, context) = (&Names::of(&scene.rows), Context::of(self.variables));
        let timeline = Timeline {
            rows: &scene.rows,
            names,
            room: scene.room.clone(),
            variables: self.variables.clone(),
            followers: Followers::of(&self.room.edits, &scene.rows, report),
        };
        let later = &self.later;
        scene.rules = rules::read(&later.rules.rows, &timeline, report);
        let changes = timeline.read(&later.changes.rows, report);
        (scene.view_changes, scene.changes) = changes.into_iter().partition(Change::is_of_view);
        let mut sounds = SoundReader::new(names, context, &mut self.pictures);
        for (table, row) in &later.sounds.rows {
            scene.sound_causes.extend(report.keep(sounds.read(table, row)));
        }
        scene.soundtrack = Soundtrack { has_impacts: scene.room.sound, ..sounds.soundtrack };
        for (table, row) in &later.bonds.rows {
            let bond = bonds::read(table, row, names, context, report);
            scene.bonds.extend(report.keep(bond));
        }
        let mut overlays = Overlays { names, context, gauged: Vec::new() };
        for (table, row) in &later.captions.rows {
            let caption = overlays.caption(table, row, report);
            let Some(caption) = report.keep(caption) else { continue };
            lettering::check(scene, row.line, &caption.text, report);
            scene.captions.push(caption);
        }
        for (table, row) in &later.graphs.rows {
            scene.graphs.extend(report.keep(overlays.graph(table, row)));
        }
        scene.gauged = overlays.gauged;
        scene.gauged.sort();
        scene.gauged.dedup();
        report.keep(names.check_view(&scene.room.view));
        followers::update_late_rows(
            &mut scene.rows,
            &self.variables.values,
            &scene.changes,
            report,
        );
    }
}

/// Whether a row of a sprite is a comment. Only a `#` with a space after it starts one: any other
/// is a mistyped colour.
fn is_remark(row: &Row) -> bool {
    row.cell(0).text.starts_with("# ") || (row.cell(0).text == "#" && row.len() == 1)
}
