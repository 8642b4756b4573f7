//! The scene that is being edited: its file, and its text now, before and after.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use flipbook_cli::{AtomicFile, FileWatcher, Output, Overwrite, free_name, suffixed};
use flipbook_formats::Report;
use flipbook_formats::scene::Scene;
use flipbook_formats::scene::draft::Draft;

const EMPTY_ROOM: &str = "[room]\nwidth,800\nheight,600\n\n[bodies]\nname,x,y,vx,vy\n";
/// The settings of a room in metres.
const METRES: [(&str, &str); 3] = [("width", "4 m"), ("height", "3 m"), ("gravity", "9.81 m/s2")];
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A text that has no errors, and what it means.
pub struct Version {
    pub text: String,
    pub scene: Scene,
    pub draft: Draft,
}

impl Version {
    fn of(text: String, path: &Path) -> Result<Rc<Self>, Report> {
        let scene = Scene::from_text(&text, path, &[])?;
        Ok(Rc::new(Self { text, draft: Draft::of(&scene)?, scene }))
    }

    /// Whether it can still take other units with no change to what its numbers mean.
    pub fn is_blank(&self) -> bool {
        self.scene.rows.is_empty() && self.scene.units.is_none()
    }

    pub fn bytes(&self, is_marked: bool) -> Vec<u8> {
        [if is_marked { BYTE_ORDER_MARK } else { "" }, &self.text].concat().into_bytes()
    }
}

pub struct Document {
    pub path: PathBuf,
    pub now: Rc<Version>,
    /// The version as it was opened or last saved.
    pub saved: Rc<Version>,
    past: Vec<Rc<Version>>,
    future: Vec<Rc<Version>>,
    /// What the file held then. `None` if there was none.
    on_disk: Option<Vec<u8>>,
    watcher: FileWatcher,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let on_disk = path.exists().then(|| Scene::bytes_of(path)).transpose()?;
        let (now, suffix) = read(on_disk.as_deref().unwrap_or_default(), path)?;
        let (path, on_disk) = suffix.map_or((path.to_owned(), on_disk), |suffix| {
            (free_name(&suffixed(&path.with_extension(""), suffix), "csv"), None)
        });
        let (saved, watcher) = (now.clone(), FileWatcher::on(&path));
        Ok(Self { path, now, saved, past: Vec::new(), future: Vec::new(), on_disk, watcher })
    }

    pub fn is_changed(&self) -> bool {
        self.now.text != self.saved.text
    }

    /// What a draft comes to, if it has no errors.
    pub fn check(&self, draft: &Draft) -> Result<Rc<Version>, Report> {
        Version::of(draft.to_string(), &self.path)
    }

    /// Goes on to a version. If it `amends` the last step, the two are undone as one.
    pub fn take(&mut self, version: Rc<Version>, amends: bool) {
        let before = std::mem::replace(&mut self.now, version);
        self.past.extend((!amends).then_some(before));
        self.future.clear();
    }

    /// Goes on to the same room in metres, with the Earth's gravity.
    pub fn start_in_metres(&mut self) -> Result<(), Report> {
        let mut draft = self.now.draft.clone();
        METRES.iter().for_each(|(name, value)| draft.assign(name, value));
        self.take(self.check(&draft)?, false);
        Ok(())
    }

    pub fn undo(&mut self) -> bool {
        self.past
            .pop()
            .map(|version| self.future.push(std::mem::replace(&mut self.now, version)))
            .is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.future
            .pop()
            .map(|version| self.past.push(std::mem::replace(&mut self.now, version)))
            .is_some()
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn steps(&self) -> [bool; 2] {
        [!self.past.is_empty(), !self.future.is_empty()]
    }

    /// What the file holds, if another program has changed it.
    pub fn changed_outside(&self) -> Option<Vec<u8>> {
        Scene::bytes_of(&self.path).ok().filter(|bytes| Some(bytes) != self.on_disk.as_ref())
    }

    /// Takes up a change that another program has just saved, unless that would cost unsaved work.
    pub fn reload_if_saved(&mut self) -> Result<bool> {
        let is_due = self.watcher.was_saved() && !self.is_changed();
        let Some(bytes) = is_due.then(|| self.changed_outside()).flatten() else {
            return Ok(false);
        };
        let (version, suffix) = read(&bytes, &self.path)?;
        self.take(version, false);
        (self.saved, self.on_disk) = (self.now.clone(), Some(bytes).filter(|_| suffix.is_none()));
        Ok(true)
    }

    /// Writes the file whole or not at all, as UTF-8.
    pub fn save(&mut self) -> Result<()> {
        // A spreadsheet that wrote another encoding needs the mark to know this one.
        let is_plain = |bytes: &[u8]| {
            str::from_utf8(bytes).is_ok_and(|text| !text.starts_with(BYTE_ORDER_MARK))
        };
        let bytes = self.now.bytes(!self.on_disk.as_deref().is_none_or(is_plain));
        replace(&self.path, &bytes)
            .with_context(|| format!("cannot save {}", self.path.display()))?;
        (self.saved, self.on_disk) = (self.now.clone(), Some(bytes));
        Ok(())
    }
}

/// The named scene that a file's bytes come to. A classic scene or a workbook is not written back:
/// for those it also gives what the name of a CSV file beside it gains.
fn read(bytes: &[u8], path: &Path) -> Result<(Rc<Version>, Option<&'static str>)> {
    let bytes = if bytes.trim_ascii().is_empty() { EMPTY_ROOM.as_bytes() } else { bytes };
    let scene = Scene::from_bytes(bytes, path, &[])?;
    let suffix = scene.is_workbook().then_some("").or(scene.is_classic().then_some("-named"));
    Ok((Version::of(Draft::of(&scene)?.to_string(), path)?, suffix))
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    anyhow::ensure!(
        !path.metadata().is_ok_and(|about| about.permissions().readonly()),
        "it is read-only"
    );
    let mut output = AtomicFile::create(path, &Overwrite::of(Output::Scene))?;
    output.write_all(bytes)?;
    Ok(output.commit().map(drop)?)
}
