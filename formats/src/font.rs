//! Font files, for captions, labels and bodies in the shape of letters.

use std::fmt;
use std::sync::Arc;

use kurbo::{Affine, BezPath};
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::outline::OutlinePen;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::gpos::{PairPos, PositionSubtables};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, GlyphId, GlyphId16, MetadataProvider, Tag};

/// The content of a TrueType or OpenType file.
#[derive(Clone, PartialEq)]
pub struct Font(Arc<[u8]>);

impl Font {
    /// Takes the content of a file, or says why that is no font.
    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        Face::new(&bytes)?;
        Ok(Self(bytes.into()))
    }

    /// The content of its file.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The file of DejaVu Sans, which is built in.
    pub fn built_in() -> &'static [u8] {
        dejavu::sans::regular()
    }

    /// The letters that no font has, each once. The fonts are the room's `own` and the built-in one.
    pub fn missing_letters(own: Option<&Self>, text: &str) -> Vec<char> {
        let faces = Face::all(own);
        let is_missing = |letter: &char| faces.iter().all(|face| face.glyph(*letter).is_none());
        let mut missing: Vec<char> = letters(text).filter(is_missing).collect();
        missing.sort_unstable();
        missing.dedup();
        missing
    }

    /// The glyphs of a line, from left to right. Each is from the room's `own` font if that has it, and
    /// otherwise from the built-in one. A letter that neither has is an empty box.
    pub fn glyphs<'a>(own: Option<&'a Self>, text: &str) -> Vec<Glyph<'a>> {
        let faces = Face::all(own);
        let find = |letter: char| {
            let mut found = faces.iter().enumerate();
            let found = found.find_map(|(index, face)| Some((index, face.glyph(letter)?)));
            found.or(Some((faces.len().checked_sub(1)?, GlyphId16::NOTDEF)))
        };
        let found: Vec<(usize, GlyphId16)> = letters(text).filter_map(find).collect();
        let glyph = |(place, &(index, id)): (usize, &(usize, GlyphId16))| {
            let (face, next) = (&faces[index], found.get(place + 1).filter(|next| next.0 == index));
            let kerning = next.and_then(|&(_, next)| face.kerning(id, next)).unwrap_or(0);
            let width = face.metrics.advance_width(id.into()).unwrap_or(0.0);
            Glyph {
                file: face.file,
                is_built_in: index + 1 == faces.len(),
                id: id.to_u16(),
                advance: (f64::from(width) + f64::from(kerning)) / face.em,
            }
        };
        found.iter().enumerate().map(glyph).collect()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({:08x})", crc32fast::hash(&self.0))
    }
}

/// One letter of a line. Its lengths are shares of the font's size.
#[derive(Clone, Copy)]
pub struct Glyph<'a> {
    /// The content of the font file that has it. In a collection, it is of the first font.
    pub file: &'a [u8],
    /// Whether that is the [built-in](Font::built_in) one.
    pub is_built_in: bool,
    /// Its number in that font.
    pub id: u16,
    /// The way to the next glyph, with the kerning of the two.
    pub advance: f64,
}

impl Glyph<'_> {
    /// Its outline from its place on the baseline, with y down. `None` if the font is damaged there.
    pub fn outline(&self) -> Option<BezPath> {
        let (font, mut pen) = (FontRef::from_index(self.file, 0).ok()?, Pen::default());
        let glyph = font.outline_glyphs().get(self.id.into())?;
        glyph.draw((Size::unscaled(), LocationRef::default()), &mut pen).ok()?;
        let unit = 1.0 / f64::from(font.head().ok()?.units_per_em());
        Some(Affine::scale_non_uniform(unit, -unit) * pen.0).filter(BezPath::is_finite)
    }
}

/// The characters of a line that take a glyph. A tab or a line break is a space.
fn letters(text: &str) -> impl Iterator<Item = char> {
    let is_shown = |letter: &char| letter.is_whitespace() || !letter.is_control();
    text.chars().filter(is_shown).map(|letter| if letter.is_control() { ' ' } else { letter })
}

/// The tables of a font that a line needs.
struct Face<'a> {
    file: &'a [u8],
    font: FontRef<'a>,
    /// The font's size in its own units.
    em: f64,
    charmap: Charmap<'a>,
    metrics: GlyphMetrics<'a>,
    pairs: Vec<PairPos<'a>>,
}

impl<'a> Face<'a> {
    /// The tables of kerning that are searched, so that a damaged font makes no endless work.
    const MOST_TABLES: usize = 256;

    fn new(file: &'a [u8]) -> Result<Self, &'static str> {
        const DAMAGED: &str = "the font is damaged or cut short";
        if file.starts_with(b"wOF") {
            return Err("it is a compressed web font");
        }
        let font = FontRef::from_index(file, 0).or(Err("it is no TrueType or OpenType font"))?;
        let mut tables = font.table_directory.table_records().iter();
        if tables.any(|table| table.offset() as usize + table.length() as usize > file.len()) {
            return Err(DAMAGED);
        }
        let (em, charmap) = (font.head().or(Err(DAMAGED))?.units_per_em(), font.charmap());
        if em < 16 || font.hmtx().is_err() || font.maxp().is_err() || !charmap.has_map() {
            return Err(DAMAGED);
        } else if font.outline_glyphs().format().is_none() {
            return Err("the font has no outlines");
        }
        let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
        let pairs = Self::pair_tables(&font).unwrap_or_default();
        Ok(Self { file, font, em: em.into(), charmap, metrics, pairs })
    }

    /// The room's own font, if it has one, and then the built-in one.
    fn all(own: Option<&'a Font>) -> Vec<Self> {
        let files = own.map(Font::bytes).into_iter().chain([Font::built_in()]);
        files.filter_map(|file| Self::new(file).ok()).collect()
    }

    fn glyph(&self, letter: char) -> Option<GlyphId16> {
        self.charmap.map(letter).filter(|&id| id != GlyphId::NOTDEF)?.try_into().ok()
    }

    /// The tables of OpenType's feature `kern`.
    fn pair_tables(font: &FontRef<'a>) -> Option<Vec<PairPos<'a>>> {
        let positioning = font.gpos().ok()?;
        let (features, lookups) =
            (positioning.feature_list().ok()?, positioning.lookup_list().ok()?);
        let records = features.feature_records().iter();
        let mut indices: Vec<u16> = records
            .filter(|record| record.feature_tag() == Tag::new(b"kern"))
            .filter_map(|record| record.feature(features.offset_data()).ok())
            .flat_map(|feature| feature.lookup_list_indices().iter().map(|index| index.get()))
            .take(Self::MOST_TABLES)
            .collect();
        indices.sort_unstable();
        indices.dedup();
        let tables = |index: u16| match lookups.lookups().get(index.into()).ok()?.subtables() {
            Ok(PositionSubtables::Pair(tables)) => Some(tables.iter()),
            _ => None,
        };
        Some(
            indices
                .into_iter()
                .filter_map(tables)
                .flatten()
                .take(Self::MOST_TABLES)
                .flatten()
                .collect(),
        )
    }

    /// What is added to the width of a glyph before another, by OpenType's tables or else by TrueType's.
    fn kerning(&self, left: GlyphId16, right: GlyphId16) -> Option<i32> {
        let of_pair = |table: &PairPos| match table {
            PairPos::Format1(table) => {
                let set = table.pair_sets().get(table.coverage().ok()?.get(left)? as usize).ok()?;
                set.find_pair_value_record(right)?.value_record1().x_advance()
            }
            PairPos::Format2(table) => {
                table.coverage().ok()?.get(left)?;
                let first = table.class_def1().ok()?.get(left).try_into().ok()?;
                let second = table.class_def2().ok()?.get(right).try_into().ok()?;
                table.value_record_refs(first, second)?[0].x_advance().filter(|&step| step != 0)
            }
            _ => None,
        };
        if !self.pairs.is_empty() {
            return self.pairs.iter().find_map(of_pair).map(i32::from);
        }
        let tables = self.font.kern().ok()?.subtables().take(Self::MOST_TABLES).flatten();
        tables.filter(|table| table.is_horizontal()).find_map(|table| match table.kind().ok()? {
            SubtableKind::Format0(pairs) => pairs.kerning(left.into(), right.into()),
            _ => None,
        })
    }
}

#[derive(Default)]
struct Pen(BezPath);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
