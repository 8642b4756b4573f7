//! The pictures of a scene: `[sprite]` sections and image files.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use super::colors::color;
use super::files::{Files, Held, Sequence};
use crate::animation::FileContent;
use crate::diagnostic::quoted;
use crate::picture::AnimatedFile;
use crate::sheet::{Cell, Row};
use crate::words::{closest, fold};
use crate::{Color, Diagnostic, Picture, Report, limits};

/// The most pictures in one animation.
const LONGEST: usize = limits::SIDE as usize;

/// The pictures of an animation, which follow each other among those of the scene.
#[derive(Clone)]
pub(super) struct Animation {
    pub first: u32,
    pub count: u32,
    /// The second at which each ends, if its file tells.
    pub ends: Option<Arc<[f64]>>,
}

/// Every picture met so far, by name.
pub(super) struct Pictures<'a> {
    pub source: Files<'a>,
    /// The index of each [`key`].
    names: BTreeMap<String, u32>,
    pixels: u64,
    /// The pictures that have a file.
    from_files: BTreeSet<u32>,
    /// By the index of a picture and the number of parts that it is cut into. The picture stays beside
    /// them, since a film knows its scene's files by that.
    animations: BTreeMap<(u32, u32), Animation>,
    pub all: Vec<Picture>,
    pub files: Vec<PathBuf>,
    /// Where the film will hold what has been read from each file.
    pub contents: Vec<(String, FileContent)>,
}

impl<'a> Pictures<'a> {
    pub fn new(source: Files<'a>) -> Self {
        let (names, from_files, animations, all, files, contents) = Default::default();
        Self { source, names, pixels: 0, from_files, animations, all, files, contents }
    }

    pub fn is_file_name(text: &str) -> bool {
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        (3..=4).contains(&extension.len())
            && extension.bytes().all(|byte| byte.is_ascii_alphabetic())
    }

    /// The index of the sprite or file that `cell` names.
    pub fn find(&mut self, cell: Cell) -> Result<u32, Diagnostic> {
        if let Some(index) = self.position(cell.text) {
            return Ok(index);
        }
        if !Self::is_file_name(cell.text) {
            let remedy =
                match closest(cell.text, self.names.keys().take(10_000).map(String::as_str)) {
                    Some(name) => format!("did you mean {}?", quoted(name)),
                    None => {
                        "draw it in a `[sprite NAME]` section, or name a PNG, JPEG, GIF or BMP file"
                            .into()
                    }
                };
            return Err(cell.error(format!("there is no sprite {}", cell.quoted()), remedy));
        }
        let picture = match self.source.held(cell.text) {
            Some(Held::Image(picture, _)) => {
                self.count_pixels(picture.pixels().len() as u64, cell)?;
                picture.clone()
            }
            _ => self.decode(cell)?,
        };
        self.files.push(self.source.path(cell.text));
        self.from_files.insert(self.all.len() as u32);
        self.note(cell, FileContent::Picture(self.all.len() as u32));
        Ok(self.add(cell.text, picture))
    }

    fn decode(&mut self, cell: Cell) -> Result<Picture, Diagnostic> {
        let source = self.source;
        let unreadable = |error: image::ImageError| {
            unreadable(source, cell, error, "name a PNG, JPEG, GIF or BMP file")
        };
        let file = source.locate(cell.text).map_err(|error| unreadable(error.into()))?;
        let size = Picture::size_of_file(&file).map_err(unreadable)?;
        self.reserve(size.map(|side| side as usize), cell)?;
        let picture = Picture::from_file(&file).map_err(unreadable)?;
        picture.ok_or_else(|| cell.error("the image has no pixels", "name another"))
    }

    /// Notes where the film will hold the content of the file that `cell` names.
    pub fn note(&mut self, cell: Cell, content: FileContent) {
        self.contents.push((cell.text.to_owned(), content));
    }

    /// The pictures of the sprite that `cell` names: those of an animated file, or the `parts` of a
    /// strip, or just one. `parts_cell` is where their number stands.
    pub fn find_animation(
        &mut self,
        cell: Cell,
        parts: u32,
        parts_cell: Cell,
    ) -> Result<Animation, Diagnostic> {
        let whole = self.find(cell)?;
        if let Some(animation) = self.animations.get(&(whole, parts)) {
            return Ok(animation.clone());
        }
        let animation = match self.read_animated(whole, cell, parts, parts_cell)? {
            Some(animation) => animation,
            None if parts > 1 => self.split(whole, parts, parts_cell)?,
            None => Animation { first: whole, count: 1, ends: None },
        };
        self.animations.insert((whole, parts), animation.clone());
        Ok(animation)
    }

    /// The animation in the file of the picture `whole`, if there is one.
    fn read_animated(
        &mut self,
        whole: u32,
        cell: Cell,
        parts: u32,
        parts_cell: Cell,
    ) -> Result<Option<Animation>, Diagnostic> {
        if !self.from_files.contains(&whole) {
            return Ok(None);
        }
        let (pictures, ends) = match self.source.held(cell.text) {
            Some(Held::Image(_, None)) => return Ok(None),
            Some(Held::Image(_, Some(animation))) => animation.clone(),
            _ => match self.decode_animation(cell)? {
                Some(animation) => animation,
                None => return Ok(None),
            },
        };
        if parts > 1 {
            let cause = format!("{} is an animation, and no strip of pictures", cell.quoted());
            return Err(parts_cell.error(cause, "empty this cell"));
        }
        let (first, count) = (self.all.len() as u32, pictures.len() as u32);
        self.all.extend(pictures);
        self.note(cell, FileContent::Animation(first, ends.clone()));
        Ok(Some(Animation { first, count, ends: Some(ends) }))
    }

    fn decode_animation(&mut self, cell: Cell) -> Result<Option<Sequence>, Diagnostic> {
        let path = self.source.path(cell.text);
        let unreadable = |error| {
            cell.error(
                format!("cannot read {}: {error}", path.display()),
                "save the animation again",
            )
        };
        let location = self.source.locate(cell.text).map_err(unreadable)?;
        let Some(file) = AnimatedFile::open(&location, LONGEST).map_err(unreadable)? else {
            return Ok(None);
        };
        if file.count > LONGEST {
            let cause = format!("the animation has more than {LONGEST} pictures");
            return Err(cell.error(cause, "make it shorter"));
        }
        self.count_pixels(file.pixels, cell)?;
        let (pictures, delays): (_, Vec<f64>) =
            file.decode().map_err(unreadable)?.into_iter().unzip();
        let ends = delays.into_iter().scan(0.0, |time, delay| {
            *time += delay;
            Some(*time)
        });
        Ok(Some((pictures, ends.collect())))
    }

    fn split(&mut self, whole: u32, count: u32, cell: Cell) -> Result<Animation, Diagnostic> {
        let (first, strip) = (self.all.len() as u32, &self.all[whole as usize]);
        if !strip.width().is_multiple_of(count) {
            let cause =
                format!("a sprite {} pixels wide cannot hold {count} pictures", strip.width());
            return Err(cell.error(cause, "put pictures of one width side by side, with no gaps"));
        }
        self.count_pixels(strip.pixels().len() as u64, cell)?;
        self.all.extend(self.all[whole as usize].split(count));
        Ok(Animation { first, count, ends: None })
    }

    /// Reads a font or a sound from the file that `cell` names, which counts among the scene's files.
    pub fn read_file<T>(
        &mut self,
        cell: Cell,
        remedy: &str,
        decode: impl FnOnce(Vec<u8>) -> Result<T, String>,
    ) -> Result<T, Diagnostic> {
        let (file, mut bytes) = (self.source.locate(cell.text), Vec::new());
        let read =
            file.and_then(|file| file.open()?.take(limits::FILE + 1).read_to_end(&mut bytes));
        let content = match read {
            Ok(size) if size as u64 <= limits::FILE => decode(bytes),
            Ok(_) => Err(format!("it is larger than {} MiB", limits::FILE >> 20)),
            Err(error) => Err(error.to_string()),
        };
        let content = content.map_err(|cause| unreadable(self.source, cell, cause, remedy))?;
        self.files.push(self.source.path(cell.text));
        Ok(content)
    }

    fn position(&self, name: &str) -> Option<u32> {
        self.names.get(&key(name)).copied()
    }

    /// Counts a picture of this size against the limits.
    pub fn reserve(&mut self, [width, height]: [usize; 2], cell: Cell) -> Result<(), Diagnostic> {
        if width.max(height) > limits::SIDE as usize {
            let cause = format!("the picture is more than {} pixels across", limits::SIDE);
            return Err(cell.error(cause, "make it smaller, and stretch it with `width`"));
        }
        self.count_pixels((width * height) as u64, cell)
    }

    fn count_pixels(&mut self, pixels: u64, cell: Cell) -> Result<(), Diagnostic> {
        self.pixels = self.pixels.saturating_add(pixels);
        if self.pixels > limits::PIXELS {
            let cause = format!("the pictures hold more than {} pixels in all", limits::PIXELS);
            return Err(cell.error(cause, "make them smaller"));
        }
        Ok(())
    }

    pub fn add(&mut self, name: &str, picture: Picture) -> u32 {
        self.names.insert(key(name), self.all.len() as u32);
        self.all.push(picture);
        self.all.len() as u32 - 1
    }
}

fn unreadable(
    source: Files,
    cell: Cell,
    cause: impl std::fmt::Display,
    remedy: &str,
) -> Diagnostic {
    let cause = format!("cannot read {}: {cause}", source.path(cell.text).display());
    cell.error(cause, format!("{remedy}; {}", source.hint()))
}

/// A sprite's name is spelled freely, and a file's is not.
fn key(name: &str) -> String {
    if Pictures::is_file_name(name) { name.to_owned() } else { fold(name) }
}

/// A `[sprite]` section being read.
pub(super) struct Drawing {
    title: Row,
    name: String,
    size: Option<(usize, usize)>,
    rows: Vec<Vec<Color>>,
}

impl Drawing {
    /// `words` is what follows `sprite` in the section's title: a name, and perhaps a size.
    pub fn new(title: &Row, words: &str) -> Self {
        let sized = words.rsplit_once(' ').and_then(|(name, size)| {
            let (width, height) = size.split_once(['x', 'X', '×'])?;
            Some((name.trim(), Some((width.parse().ok()?, height.parse().ok()?))))
        });
        let (name, size) = sized.unwrap_or((words, None));
        Self { title: title.clone(), name: name.to_owned(), size, rows: Vec::new() }
    }

    pub fn read(&mut self, row: &Row, report: &mut Report) {
        let pixel = |cell: Cell| match cell.text {
            "" | "." => Color::CLEAR,
            _ => report.keep(color(cell)).unwrap_or(Color::CLEAR),
        };
        self.rows.push(row.cells().map(pixel).collect());
        if let Some((width, height)) = self.size
            && (row.len() > width || self.rows.len() == height + 1)
        {
            let cell = row.cell(if row.len() > width { width } else { 0 });
            let cause = format!("this pixel is outside the sprite's {width}x{height}");
            report.push(cell.error(cause, "raise the size in the section's title, or take it out"));
        }
    }

    pub fn finish(self, pictures: &mut Pictures) -> Result<(), Diagnostic> {
        let title = self.title.cell(0);
        if self.name.is_empty() {
            return Err(title.error("the sprite has no name", "write `[sprite NAME]`"));
        }
        if pictures.position(&self.name).is_some() {
            let cause = format!("there are two sprites named {}", quoted(&self.name));
            return Err(title.error(cause, "rename one of them"));
        }
        let widest = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let (width, height) = self.size.unwrap_or((widest, self.rows.len()));
        // Its name stays known, so that the rows that use it are not reported too.
        pictures.reserve([width, height], title).inspect_err(|_| {
            Picture::new(1, vec![Color::CLEAR]).map(|blank| pictures.add(&self.name, blank));
        })?;
        let mut pixels = vec![Color::CLEAR; width * height];
        for (line, row) in pixels.chunks_mut(width.max(1)).zip(&self.rows) {
            line.iter_mut().zip(row).for_each(|(pixel, color)| *pixel = *color);
        }
        let picture = Picture::new(width as u32, pixels).ok_or_else(|| {
            title.error("the sprite has no pixels", "put rows of colours under this line")
        })?;
        pictures.add(&self.name, picture);
        Ok(())
    }
}
