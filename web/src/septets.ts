/** The inverse of `septets` in `play/src/export/page.rs`. */
export function fromSeptets(text: string): Uint8Array<ArrayBuffer> {
  const UNSAFE = [0, 13, 60];
  const bytes = new Uint8Array(2 * text.length + 1);
  let [count, bits, held] = [0, 0, 0];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isJoined = code > 127;
    bits = isJoined
      ? (bits << 14) | ((UNSAFE[(code >> 7) - 2] ?? 0) << 7) | (code & 127)
      : (bits << 7) | code;
    for (held += isJoined ? 14 : 7; held >= 8; held -= 8) bytes[count++] = bits >> (held - 8);
  }
  bytes[count] = bits << (8 - held);
  return bytes.slice(0, bytes.subarray(0, count + 1).lastIndexOf(0x80));
}
