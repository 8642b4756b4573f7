//! Colours and the pictures of sprites and backgrounds.

mod animated;
mod location;

use std::fmt;
use std::path::Path;

pub(crate) use animated::AnimatedFile;
use image::{DynamicImage, ImageDecoder, ImageResult};
pub(crate) use location::Location;
use serde::{Deserialize, Serialize};

/// Red, green, blue and opacity in sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Nothing at all.
    pub const CLEAR: Self = Self([0; 4]);
    /// Opaque white.
    pub const WHITE: Self = Self([255; 4]);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// A bright colour, `share` of the way round the hues from red.
    pub fn of_hue(share: f64) -> Self {
        Self(csscolorparser::Color::from_hsva(360.0 * share as f32, 0.72, 1.0, 1.0).to_rgba8())
    }

    /// Whether it is wholly transparent.
    pub fn is_clear(self) -> bool {
        self.0[3] == 0
    }

    /// A CSS colour. Bare hex digits, which CSS does not allow either, are refused: `255` is gray.
    pub(crate) fn from_css(text: &str) -> Option<Self> {
        if text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let known = csscolorparser::parse(text).ok()?;
        // Outside sRGB that parser converts with the platform's maths, whose last bit varies.
        let function = text.split_once('(').map(|(name, _)| name.trim().to_ascii_lowercase());
        let is_converted =
            matches!(function.as_deref(), Some("lab" | "lch" | "oklab" | "oklch" | "color"));
        let portable = is_converted.then(|| color::parse_color(text).ok()).flatten();
        Some(Self(portable.map_or(known.to_rgba8(), |color| {
            color.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array()
        })))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.0[3] == 255 => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::from_css(&text).ok_or_else(|| format!("`{text}` is not a colour"))
    }
}

/// A rectangle of pixels, at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    pixels: Vec<Color>,
    clear: usize,
}

impl Picture {
    /// `pixels` run left to right, top to bottom. `None` unless they fill whole rows.
    pub fn new(width: u32, pixels: Vec<Color>) -> Option<Self> {
        let whole = !pixels.is_empty() && pixels.len().is_multiple_of(width as usize);
        let clear = pixels.iter().filter(|pixel| pixel.is_clear()).count();
        whole.then_some(Self { width, pixels, clear })
    }

    /// The width and height of an image file, as it is stored.
    pub(crate) fn size_of_file(file: &Location) -> ImageResult<[u32; 2]> {
        Ok(file.image_reader()?.into_dimensions()?.into())
    }

    /// An image file's first picture, turned as its camera noted. `None` if it has no pixels.
    pub(crate) fn from_file(file: &Location) -> ImageResult<Option<Self>> {
        let mut decoder = file.image_reader()?.into_decoder()?;
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        let image = image.into_rgba8();
        Ok(Self::new(image.width(), image.pixels().map(|pixel| Color(pixel.0)).collect()))
    }

    /// Whether an image file holds just this picture.
    pub fn is_in_file(&self, path: &Path) -> bool {
        let file = &Location::Disk(path.to_owned());
        Self::size_of_file(file).is_ok_and(|size| size == [self.width, self.height()])
            && Self::from_file(file).is_ok_and(|picture| picture.as_ref() == Some(self))
    }

    /// It cut into `count` pictures that stand side by side. `count` divides its width.
    pub(crate) fn split(&self, count: u32) -> Vec<Self> {
        let width = self.width / count;
        let part = |number: usize| {
            let rows = self.pixels.chunks(width as usize).skip(number).step_by(count as usize);
            Self::new(width, rows.flatten().copied().collect())
        };
        (0..count as usize).filter_map(part).collect()
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows of pixels.
    pub fn height(&self) -> u32 {
        (self.pixels.len() / self.width as usize) as u32
    }

    /// All pixels, row by row from the top.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// The share of its pixels that are not wholly transparent. An empty picture counts as one.
    pub fn coverage(&self) -> f64 {
        (self.pixels.len() - self.clear).max(1) as f64 / self.pixels.len() as f64
    }

    /// The mean place of those pixels, from the picture's middle, as shares of its width and height.
    pub(crate) fn centre(&self) -> [f64; 2] {
        if self.clear == 0 {
            return [0.0; 2];
        }
        let (size, mut sums) = ([self.width, self.height()].map(i64::from), [0; 2]);
        for (index, _) in (0..).zip(&self.pixels).filter(|(_, pixel)| !pixel.is_clear()) {
            let place = [index % size[0], index / size[0]];
            sums = [0, 1].map(|axis| sums[axis] + 2 * place[axis] + 1 - size[axis]);
        }
        let count = (self.pixels.len() - self.clear).max(1) as f64;
        [0, 1].map(|axis| sums[axis] as f64 / (2.0 * count * size[axis] as f64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are those of Ottosson's and the CIE's formulas for the primaries of sRGB.
    #[test]
    fn colours_of_other_spaces_are_those_of_their_formulas() {
        for (text, rgba) in [
            ("oklch(0.627955 0.257683 29.2339)", [255, 0, 0, 255]),
            ("OKLab(0.452014 -0.032457 -0.311528 / 0.2)", [0, 0, 255, 51]),
            ("lab(54.2905 80.8049 69.891)", [255, 0, 0, 255]),
            ("color(srgb-linear 0.2158605 0 1)", [128, 0, 255, 255]),
        ] {
            assert_eq!(Color::from_css(text), Some(Color(rgba)), "{text}");
        }
    }

    #[test]
    fn both_parsers_agree_but_for_rounding() {
        for step in 0..1000 {
            let (light, chroma, hue) = (step % 10 * 10 + 5, step / 10 % 10, step / 100 * 36);
            for text in [
                format!("oklch({light}% {} {hue})", f64::from(chroma) / 30.0),
                format!("lch({light} {} {hue})", 12 * chroma),
            ] {
                let (own, other) = (
                    Color::from_css(&text).unwrap().0,
                    csscolorparser::parse(&text).unwrap().to_rgba8(),
                );
                assert!(
                    own.iter().zip(other).all(|(own, other)| own.abs_diff(other) <= 1),
                    "{text}: {own:?} {other:?}"
                );
            }
        }
    }
}
