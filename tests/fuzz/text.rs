//! The text and classic animations.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| flipbook_fuzz::read_film(bytes.to_vec()));
