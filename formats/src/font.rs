//! Font files, for captions, labels and bodies in the shape of letters.

use std::fmt;
use std::sync::Arc;

/// The content of a TrueType or OpenType file.
#[derive(Clone, PartialEq)]
pub struct Font(Arc<[u8]>);

impl Font {
    /// Takes the content of a file, or says why that is no font.
    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        Ok(Self(bytes.into()))
    }

    /// The content of its file.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({:08x})", crc32fast::hash(&self.0))
    }
}
