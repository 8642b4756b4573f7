//! Pixels, and paint to put on them.

use flipbook_formats::Color;

/// Rows of `0xAARRGGBB` pixels from the top, with the colour premultiplied by the opacity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    width: usize,
    pixels: Vec<u32>,
}

impl Canvas {
    /// A transparent canvas of at least one pixel each way.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width: width.max(1), pixels: vec![0; width.max(1) * height.max(1)] }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows of pixels.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// All pixels.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Every pixel's colour, no longer premultiplied.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        self.pixels.iter().map(|pixel| {
            let [opacity, red, green, blue] = pixel.to_be_bytes();
            let restore = |level: u8| match u32::from(opacity) {
                0 | 255 => level,
                opacity => ((u32::from(level) * 255 + opacity / 2) / opacity).min(255) as u8,
            };
            Color([restore(red), restore(green), restore(blue), opacity])
        })
    }

    pub(crate) fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }
}

/// A colour in the form of a canvas's pixels.
#[derive(Clone, Copy)]
pub(crate) struct Paint(pub u32);

impl From<Color> for Paint {
    fn from(Color([red, green, blue, opacity]): Color) -> Self {
        Self(u32::from_be_bytes([255, red, green, blue])).scaled(opacity)
    }
}

impl Paint {
    /// Every channel times `level`/255, rounded.
    #[inline]
    fn scaled(self, level: u8) -> Self {
        const LANES: u64 = 0x00ff_00ff_00ff_00ff;
        let spread = (u64::from(self.0) | u64::from(self.0) << 24) & LANES;
        let product = spread * u64::from(level) + 0x0080_0080_0080_0080;
        let rounded = (product + (product >> 8 & LANES)) >> 8 & LANES;
        Self((rounded | rounded >> 24) as u32)
    }

    /// Lays the paint over the share `coverage` of a pixel.
    #[inline]
    pub fn cover(self, pixel: &mut u32, coverage: f32) {
        let Self(paint) = self.scaled((coverage * 255.0 + 0.5) as u8);
        *pixel = paint + Self(*pixel).scaled(!(paint >> 24) as u8).0;
    }
}
