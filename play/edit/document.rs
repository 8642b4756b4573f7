//! The scene that is being edited: its file, and its text now, before and after.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use flipbook_cli::Lookout;
use flipbook_formats::Report;
use flipbook_formats::scene::Scene;
use flipbook_formats::scene::draft::Draft;

const EMPTY_ROOM: &str = "[room]\nwidth,800\nheight,600\n\n[bodies]\nname,x,y,vx,vy\n";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A text that has no errors, and what it means.
pub struct Version {
    pub text: String,
    pub scene: Scene,
}

impl Version {
    fn of(text: String, path: &Path) -> Result<Rc<Self>, Report> {
        let scene = Scene::from_text(&text, path, &[])?;
        Ok(Rc::new(Self { text, scene }))
    }

    pub fn bytes(&self, is_marked: bool) -> Vec<u8> {
        [if is_marked { BYTE_ORDER_MARK } else { "" }, &self.text].concat().into_bytes()
    }
}

pub struct Document {
    pub path: PathBuf,
    pub now: Rc<Version>,
    /// As it was opened or last saved.
    pub saved: Rc<Version>,
    past: Vec<Rc<Version>>,
    future: Vec<Rc<Version>>,
    /// What the file held then. `None` if there was none.
    on_disk: Option<Vec<u8>>,
    lookout: Lookout,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let on_disk = path.exists().then(|| Scene::bytes_of(path)).transpose()?;
        let (now, is_classic) = read(on_disk.as_deref().unwrap_or_default(), path)?;
        let (path, on_disk) =
            if is_classic { (name_for_named(path), None) } else { (path.to_owned(), on_disk) };
        let (saved, lookout) = (now.clone(), Lookout::on(&path));
        Ok(Self { path, now, saved, past: Vec::new(), future: Vec::new(), on_disk, lookout })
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
    pub fn keep_up(&mut self) -> Result<bool> {
        let is_due = self.lookout.has_news() && !self.is_changed();
        let Some(bytes) = is_due.then(|| self.changed_outside()).flatten() else {
            return Ok(false);
        };
        let (version, is_classic) = read(&bytes, &self.path)?;
        self.take(version, false);
        (self.saved, self.on_disk) = (self.now.clone(), Some(bytes).filter(|_| !is_classic));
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

/// The named scene that a file's bytes come to, and whether they are a classic one.
fn read(bytes: &[u8], path: &Path) -> Result<(Rc<Version>, bool)> {
    let bytes = if bytes.trim_ascii().is_empty() { EMPTY_ROOM.as_bytes() } else { bytes };
    let scene = Scene::from_bytes(bytes, path, &[])?;
    Ok((Version::of(Draft::of(&scene)?.to_string(), path)?, scene.is_classic()))
}

/// A free name beside a classic scene.
fn name_for_named(classic: &Path) -> PathBuf {
    let stem = classic.file_stem().unwrap_or_default().display();
    let suffixes = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    let mut names =
        suffixes.map(|suffix| classic.with_file_name(format!("{stem}-named{suffix}.csv")));
    names.find(|path| !path.exists()).unwrap_or_default()
}

/// A link keeps pointing at the file, and the file keeps its permissions.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let permissions = path.metadata().ok().map(|about| about.permissions());
    anyhow::ensure!(
        permissions.as_ref().is_none_or(|permissions| !permissions.readonly()),
        "it is read-only"
    );
    let mut output = flipbook_cli::Staged::create(&path, Path::new(""))?;
    output.write_all(bytes)?;
    permissions.map_or(Ok(()), |permissions| output.file()?.set_permissions(permissions))?;
    Ok(output.commit().map(drop)?)
}
