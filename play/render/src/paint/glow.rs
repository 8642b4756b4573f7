//! Points of light that add up.
//!
//! The light on a pixel is four 16-bit sums, in the order of the pixel's own bytes.

use fearless_simd::{prelude::*, u8x32, u16x8, u16x16, u32x8};
use flipbook_formats::Color;
use glam::Vec2;

use super::Painter;

/// The sum for one pixel's worth of full light.
const FULL: f32 = 255.0 * 8.0;

/// A point of light in a band of rows.
#[derive(Clone, Copy)]
pub(crate) struct Light {
    /// The place, in sixteenths of a pixel from the middle of the pixel outside the band's corner:
    /// 10 bits of y, and x above them.
    place: u32,
    /// The colour as a pixel, with the strength in place of the opacity.
    color: u32,
}

impl Light {
    /// `top` is the band's first row, and `color` is from [`tint`](Self::tint).
    #[inline(always)]
    pub fn new(centre: Vec2, top: usize, color: u32) -> Self {
        // Adding 2²³ leaves the rounded number in the low bits.
        let sixteenths = |pixels: f32| (pixels * 16.0 + (8_388_608.0 + 8.0)).to_bits() & 0x3f_ffff;
        Self {
            place: sixteenths(centre.x) << 10
                | sixteenths(centre.y).wrapping_sub(16 * top as u32) & 0x3ff,
            color,
        }
    }

    /// The light of `area` pixels of a colour, for less than two. Ink takes away the opposite colour.
    pub fn tint(Color([red, green, blue, opacity]): Color, area: f64, is_ink: bool) -> u32 {
        let strength = (area * f64::from(opacity) / 2.0 + 0.99) as u8;
        u32::from_be_bytes([strength, red, green, blue]) ^ if is_ink { 0x00ff_ffff } else { 0 }
    }
}

impl Painter<'_> {
    /// Lays lights on the pixels. They saturate softly, and so turn white where they are dense.
    /// `sums` is memory to use.
    #[inline(always)]
    pub(crate) fn glow<'a, S: Simd>(
        &mut self,
        simd: S,
        lists: impl Iterator<Item = &'a [Light]>,
        sums: &mut Vec<u16>,
        is_ink: bool,
    ) {
        // With a border, so that a light never needs clipping.
        let stride = 4 * (self.width + 3);
        sums.clear();
        sums.resize(stride * (self.pixels.len() / self.width + 3), 0);
        for lights in lists {
            for &light in lights {
                share_out(simd, light, sums, stride);
            }
        }
        let ([columns, rows], flip) =
            (self.clip.clone(), if is_ink { 0xff00_0000 } else { u32::MAX });
        for y in rows {
            let sums = &sums[(y - self.top + 1) * stride + 4 * (columns.start + 1)..];
            let pixels = self.row(y, &columns);
            // What is left of the dark, or of the paper, by a rational stand-in for exp(−2x).
            pixels.iter_mut().for_each(|pixel| *pixel ^= flip);
            for (level, &sum) in bytemuck::cast_slice_mut::<u32, u8>(pixels).iter_mut().zip(sums) {
                let x = f32::from(sum) * (1.0 / FULL);
                *level =
                    (f32::from(*level) / (1.0 + x * (2.0 + 3.0 * x)) + 8_388_608.0).to_bits() as u8;
            }
            pixels.iter_mut().for_each(|pixel| *pixel ^= flip);
        }
    }
}

/// For each place within a pixel, the sixteenths that go to each sum of the four pixels around it:
/// along x, and along y.
static SHARES: [[[u16; 16]; 16]; 2] = {
    let (mut shares, mut entry) = ([[[0; 16]; 16]; 2], 0);
    while entry < 512 {
        let (axis, place, lane) = (entry / 256, entry / 16 % 16, entry % 16);
        shares[axis][place][lane] =
            if lane >> (2 + axis) & 1 == 1 { place } else { 16 - place } as u16;
        entry += 1;
    }
    shares
};

/// Shares a light among the four pixels around it.
#[inline(always)]
fn share_out<S: Simd>(simd: S, Light { place, color }: Light, sums: &mut [u16], stride: usize) {
    let (x, y) = ((place >> 10) as usize, (place & 0x3ff) as usize);
    let Some(sums) =
        sums.get_mut(y / 16 * stride + x / 16 * 4..).and_then(|rest| rest.get_mut(..stride + 8))
    else {
        return;
    };
    let bytes = u32x8::splat(simd, color | 0xff00_0000).bitcast::<u8x32<S>>();
    let mut light =
        (bytes.split().0.widen().0.combine(bytes.split().0.widen().0) * (color >> 24) as u16) >> 4;
    light = (light * u16x16::load_array_ref(simd, &SHARES[0][x % 16]) + 8) >> 4;
    light = (light * u16x16::load_array_ref(simd, &SHARES[1][y % 16]) + 8) >> 4;
    let (upper, lower) = light.split();
    u16x8::from_slice(simd, &sums[..8]).saturating_add(upper).store_slice(&mut sums[..8]);
    u16x8::from_slice(simd, &sums[stride..]).saturating_add(lower).store_slice(&mut sums[stride..]);
}
