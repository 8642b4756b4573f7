// What `play export` has put into the page: its settings, its film and the module.

import { XzReadableStream } from "xz-decompress";
import { element } from "./dom";

/** `Settings` in `play/src/export/page.rs`. */
export interface Settings {
  name: string;
  /** The view's flags, as names and values in turn. */
  flags: string[];
  first: number;
  last: number | null;
  speed: number;
  hasSound: boolean;
  hasLab: boolean;
}

/** Decodes a part, and frees its text. */
export function takePart(name: "settings" | "module" | "film"): Uint8Array<ArrayBuffer> {
  const part = element(`${name}-part`, HTMLScriptElement);
  part.remove();
  return fromSeptets(part.text);
}

/** The inverse of `septets` in `play/src/export/page.rs`. */
function fromSeptets(text: string): Uint8Array<ArrayBuffer> {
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

export function readSettings(): Settings {
  return JSON.parse(new TextDecoder().decode(takePart("settings"))) as Settings;
}

export async function compileModule(): Promise<WebAssembly.Module> {
  const packed = new Blob([takePart("module")]).stream();
  return WebAssembly.compile(await new Response(new XzReadableStream(packed)).arrayBuffer());
}
