//! The binary animation. No mutation would get past its checksums and its compression, so the input
//! is a header and a chunk as they are before those, with a zero byte between them. It is also
//! read as it is.
#![no_main]

const START: &[u8] = b"\x89FLIP\r\n\x1a\x01\0\0\0";

fn record(kind: &[u8; 4], payload: &[u8]) -> Vec<u8> {
    let head = [*kind, (payload.len() as u32).to_le_bytes()].concat();
    let [first, second] =
        [&head, &[&head, payload].concat()].map(|bytes| crc32fast::hash(bytes).to_le_bytes());
    [&head[..], &first, payload, &second].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(START) {
        return flipbook_fuzz::read_film(bytes.to_vec());
    }
    let mut parts =
        bytes.splitn(2, |&byte| byte == 0).map(|part| zstd::bulk::compress(part, -5).unwrap());
    let (Some(header), Some(frames)) = (parts.next(), parts.next()) else { return };
    let chunk = [&0u64.to_le_bytes()[..], &16u32.to_le_bytes(), &frames].concat();
    flipbook_fuzz::read_film([START, &record(b"HEAD", &header), &record(b"CHNK", &chunk)].concat());
});
