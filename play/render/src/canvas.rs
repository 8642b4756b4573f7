//! A picture in memory.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};
use flipbook_formats::Color;

use crate::Painter;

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

    /// A pixel's colour, no longer premultiplied.
    #[inline]
    pub fn color_of(pixel: u32) -> Color {
        let [opacity, red, green, blue] = pixel.to_be_bytes();
        let restore = |level: u8| match u32::from(opacity) {
            0 | 255 => level,
            opacity => ((u32::from(level) * 255 + opacity / 2) / opacity).min(255) as u8,
        };
        Color([restore(red), restore(green), restore(blue), opacity])
    }

    /// Whether nothing shows through it.
    pub fn is_opaque(&self) -> bool {
        dispatch!(Level::new(), _simd => self.pixels.iter().fold(u32::MAX, |all, pixel| all & pixel))
            >> 24
            == 255
    }

    /// The first 3 or all 4 of each pixel's red, green, blue and opacity, as image files hold them.
    pub fn to_bytes<const CHANNELS: usize>(&self) -> Vec<u8> {
        let mut bytes = vec![0; CHANNELS * self.pixels.len() + 16];
        let (groups, _) =
            if self.is_opaque() { self.pixels.as_chunks::<4>() } else { Default::default() };
        // Each group is stored as 16 bytes, and the next overwrites what is too much of them.
        let order: [u8; 16] = std::array::from_fn(|place| {
            (place / CHANNELS % 4 * 4) as u8 + [2, 1, 0, 3][place % CHANNELS]
        });
        dispatch!(Level::new(), simd => for (place, group) in (0..).step_by(4 * CHANNELS).zip(groups) {
            let group = u8x16::from_slice(simd, bytemuck::cast_slice(&group.map(u32::to_le)));
            bytes[place..place + 16].copy_from_slice(group.swizzle_dyn_within_blocks(order).as_slice());
        });
        bytes.truncate(CHANNELS * self.pixels.len());
        for (bytes, &pixel) in
            bytes.chunks_exact_mut(CHANNELS).zip(&self.pixels).skip(4 * groups.len())
        {
            bytes.copy_from_slice(&Self::color_of(pixel).0[..CHANNELS]);
        }
        bytes
    }

    /// Paints on all of it.
    pub fn painter(&mut self) -> Painter<'_> {
        Painter::of_band(&mut self.pixels, self.width, 0)
    }

    /// All pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }
}
