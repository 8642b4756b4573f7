//! What the pixels of an export hold, and how they lie in a file.

use std::borrow::Cow;

use flipbook_formats::Diagnostic;
use flipbook_render::Canvas;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Layer {
    /// The picture
    #[value(alias = "colour")]
    Color,
    /// The id of the body that shows, plus 1; 0 for the background
    Mask,
    /// The way to the next frame in pixels, right and down
    Flow,
}

impl Layer {
    /// Refuses a kind of file that cannot hold it.
    pub fn check(self, kind: &str, is_transparent: bool) -> Result<(), Diagnostic> {
        let (cause, remedy) = match (self, kind) {
            (Self::Color, "flo") => ("a `.flo` holds flow alone", "leave out `--layer`"),
            (Self::Color, _) => return Ok(()),
            _ if is_transparent => ("only colours can be transparent", "leave out `--transparent`"),
            (_, "npy" | "npz") | (Self::Mask, "png") | (Self::Flow, "flo") => return Ok(()),
            (Self::Mask, _) => ("this format cannot hold a mask", "write `.png`, `.npy` or `.npz`"),
            (Self::Flow, _) => ("this format cannot hold flow", "write `.flo`, `.npy` or `.npz`"),
        };
        Err(Diagnostic::error(cause, remedy))
    }
}

#[derive(Clone, Copy)]
pub struct Format {
    pub layer: Layer,
    pub size: [u32; 2],
    pub is_transparent: bool,
}

impl Format {
    /// Every layer is made in the 32-bit words of a canvas. Flow takes two for each pixel.
    pub fn canvas(self) -> Canvas {
        let [width, height] = self.size.map(|side| side as usize);
        Canvas::new(if self.layer == Layer::Flow { 2 * width } else { width }, height)
    }

    /// NumPy's name for its numbers, and how many a pixel has if more than one.
    pub fn element(self) -> (&'static str, Option<u64>) {
        match self.layer {
            Layer::Color => ("|u1", Some(3 + u64::from(self.is_transparent))),
            Layer::Mask => ("<u4", None),
            Layer::Flow => ("<f4", Some(2)),
        }
    }

    /// The numbers of a picture, row by row.
    pub fn bytes(self, canvas: &Canvas) -> Cow<'_, [u8]> {
        match self.layer {
            Layer::Color if self.is_transparent => canvas.to_bytes::<4>().into(),
            Layer::Color => canvas.to_bytes::<3>().into(),
            _ if cfg!(target_endian = "little") => bytemuck::cast_slice(canvas.pixels()).into(),
            _ => canvas.pixels().iter().flat_map(|word| word.to_le_bytes()).collect(),
        }
    }
}
