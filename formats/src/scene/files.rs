//! Where the images, fonts and sounds that a scene names come from.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Picture;
use crate::animation::{FileContent, Header};
use crate::picture::Location;

/// The files that a scene can name.
#[derive(Clone, Copy)]
pub(super) enum Files<'a> {
    /// Those on the disk, by their paths from this folder.
    Folder(&'a Path),
    /// Those in memory.
    Held(&'a HeldFiles),
}

/// Files in memory: those that a film has taken in, and any that are added.
#[derive(Default)]
pub struct HeldFiles(BTreeMap<String, Held>);

/// The pictures of an animation, and the second at which each ends.
pub(super) type Sequence = (Vec<Picture>, Arc<[f64]>);

/// A film keeps some files as they are, and others only decoded.
pub(super) enum Held {
    Bytes(Vec<u8>),
    /// The first picture, and those of its animation.
    Image(Picture, Option<Sequence>),
    Notes(Vec<Vec<f64>>),
}

impl HeldFiles {
    /// The files of a film's scene, as far as the film holds them.
    pub fn of_film(header: &Header) -> Self {
        let mut files = Self::default();
        for (name, content) in &header.inputs.files {
            files.recover(header, name, content);
        }
        files
    }

    fn recover(&mut self, header: &Header, name: &str, content: &FileContent) -> Option<()> {
        let Header { pictures, font, soundtrack, .. } = header;
        let held = match *content {
            FileContent::Picture(index) => Held::Image(pictures.get(index as usize)?.clone(), None),
            FileContent::Animation(first, ref ends) => {
                let own = pictures.get(first as usize..)?.get(..ends.len())?;
                let Held::Image(whole, _) = self.0.remove(name)? else { return None };
                Held::Image(whole, (own.len() > 1).then(|| (own.to_vec(), ends.clone())))
            }
            FileContent::Font => Held::Bytes(font.as_ref()?.bytes().to_vec()),
            FileContent::Recording(index) => {
                Held::Bytes(soundtrack.recordings.get(index as usize)?.bytes().to_vec())
            }
            FileContent::Notes(index) => {
                Held::Notes(soundtrack.sounds.get(index as usize)?.notes.clone())
            }
        };
        self.0.insert(name.to_owned(), held);
        Some(())
    }

    /// Adds a file that has no folder. It stands for a file of this name in any folder.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.retain(|own, _| last_part(own) != name);
        self.0.insert(name.to_owned(), Held::Bytes(bytes));
    }
}

impl<'a> Files<'a> {
    /// The path of the file that a cell names.
    pub(super) fn path(self, name: &str) -> PathBuf {
        match self {
            Self::Folder(folder) => folder.join(path_of(name)),
            Self::Held(_) => path_of(name),
        }
    }

    pub(super) fn held(self, name: &str) -> Option<&'a Held> {
        let Self::Held(HeldFiles(files)) = self else { return None };
        files.get(name).or_else(|| files.get(last_part(name)))
    }

    /// Where the bytes of a file are.
    pub(super) fn locate(self, name: &str) -> io::Result<Location<'a>> {
        match (self, self.held(name)) {
            (Self::Folder(_), _) => Ok(Location::Disk(self.path(name))),
            (_, Some(Held::Bytes(bytes))) => Ok(Location::Memory(bytes)),
            (_, Some(_)) => Err(io::Error::other("it is another kind of file")),
            (_, None) => Err(io::Error::other("there is no such file")),
        }
    }

    /// How a file is found, for the remedy of an error.
    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Folder(_) => "the path starts at the scene's folder",
            Self::Held(_) => "drop it on the page",
        }
    }
}

/// The path that a cell names, with either kind of slash.
pub(super) fn path_of(text: &str) -> PathBuf {
    text.replace('\\', "/").into()
}

fn last_part(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}
