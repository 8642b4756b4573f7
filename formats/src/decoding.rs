//! From the bytes of a scene or a text film to UTF-8.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Diagnostic;

/// Decodes `input` in the encoding that `start` shows, and gives a note if that is a guess.
/// `start` is the beginning of `input` or, with `is_whole`, all of it.
pub(crate) fn decode<R: Read>(
    input: R,
    start: &[u8],
    is_whole: bool,
) -> (impl Read + use<R>, Option<Diagnostic>) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(start, is_whole);
    let guess = detector.guess(None, Utf8Detection::Allow);
    let note = (guess != UTF_8 && Encoding::for_bom(start).is_none()).then(|| {
        Diagnostic::note(
            format!("the file is not UTF-8, and is read as {}", guess.name()),
            "if letters come out wrong, save it as UTF-8 (in a spreadsheet, as `CSV UTF-8`)",
        )
    });
    let mut decoder = DecodeReaderBytesBuilder::new();
    (decoder.encoding(Some(guess)).bom_override(true).strip_bom(true).build(input), note)
}
