//! The at most 256 colours of a GIF.

use std::collections::BTreeMap;

use ::palette::Srgb;
use flipbook_formats::Color;
use flipbook_render::Canvas;
use quantette::{ColorSlice, PaletteSize, wu};

type Rgb = [u8; 3];

/// A GIF has no half-transparent pixels.
fn visible(pixel: u32) -> Option<Rgb> {
    let Color([red, green, blue, opacity]) = Canvas::color_of(pixel);
    (opacity >= 128).then_some([red, green, blue])
}

/// How many pixels have each colour.
pub(super) struct Histogram {
    counts: BTreeMap<Rgb, u64>,
    is_transparent: bool,
}

impl Histogram {
    pub fn new(is_transparent: bool) -> Self {
        Self { counts: BTreeMap::new(), is_transparent }
    }

    pub fn add(&mut self, canvas: &Canvas) {
        for run in canvas.pixels().chunk_by(u32::eq) {
            if let Some(color) = visible(run[0]) {
                *self.counts.entry(color).or_default() += run.len() as u64;
            }
        }
    }

    /// Whether a palette holds them all.
    pub fn fits(&self) -> bool {
        self.counts.len() + usize::from(self.is_transparent) <= 256
    }

    /// The commonest colours, which are those of flat areas, stay exact. Wu's method chooses the
    /// others, with the counts flattened so that small bright things get their share.
    pub fn into_palette(self) -> Palette {
        const EXACT: usize = 40;
        let fits = self.fits();
        let mut counts: Vec<(Rgb, u64)> = self.counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let (exact, rest) = counts.split_at(if fits { counts.len() } else { EXACT });
        let mut colors: Vec<Rgb> = exact.iter().map(|&(color, _)| color).collect();
        let weighed = rest.iter().flat_map(|&(color, count)| {
            std::iter::repeat_n(Srgb::from(color), count.isqrt() as usize)
        });
        let weighed: Vec<Srgb<u8>> = weighed.collect();
        if let (Ok(weighed), false) = (ColorSlice::try_from(&weighed[..]), fits) {
            let chosen =
                wu::palette(&weighed, PaletteSize::from(255 - EXACT as u8), &wu::UIntBinner::<32>);
            colors.extend(chosen.palette.into_iter().map(Rgb::from));
        }
        Palette { colors, nearest: vec![0; 1 << 24] }
    }
}

pub(super) struct Palette {
    colors: Vec<Rgb>,
    /// For each colour that has been asked for, its index plus one.
    nearest: Vec<u16>,
}

impl Palette {
    /// The index that stands for no colour, if one is left.
    pub fn clear(&self) -> Option<u8> {
        self.colors.len().try_into().ok()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.colors.iter().copied().chain(self.clear().map(|_| [0; 3])).flatten().collect()
    }

    pub fn indices(&mut self, canvas: &Canvas) -> Vec<u8> {
        let mut indices = Vec::with_capacity(canvas.pixels().len());
        for run in canvas.pixels().chunk_by(u32::eq) {
            let index = visible(run[0]).map(|color| self.index(color)).or(self.clear());
            indices.resize(indices.len() + run.len(), index.unwrap_or(0));
        }
        indices
    }

    fn index(&mut self, color @ [red, green, blue]: Rgb) -> u8 {
        let known = &mut self.nearest[u32::from_le_bytes([red, green, blue, 0]) as usize];
        if *known == 0 {
            let distance = |other: &Rgb| -> u32 {
                [3, 4, 2]
                    .iter()
                    .zip(color)
                    .zip(other)
                    .map(|((weight, a), &b)| weight * u32::from(a.abs_diff(b)).pow(2))
                    .sum()
            };
            *known = (1..)
                .zip(&self.colors)
                .min_by_key(|(_, other)| distance(other))
                .map_or(1, |(number, _)| number);
        }
        (*known - 1) as u8
    }
}
