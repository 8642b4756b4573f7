// What `play export` has put into the page: its settings, its film and the module.

import { element } from "./dom";
import { fromSeptets } from "./septets";

/** The bundle of `unpacker.ts`. */
declare const UNPACKER_SOURCE: string;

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

/** Takes a part out of the page, so that its text can be freed. */
function takeText(name: "settings" | "module" | "film"): string {
  const part = element(`${name}-part`, HTMLScriptElement);
  part.remove();
  return part.text;
}

export function readSettings(): Settings {
  return JSON.parse(new TextDecoder().decode(fromSeptets(takeText("settings")))) as Settings;
}

/** The film is the page's last part, and is read while a worker unpacks the module. */
export async function readFilm(): Promise<Uint8Array<ArrayBuffer>> {
  await new Promise((parsed) => addEventListener("DOMContentLoaded", parsed));
  return fromSeptets(takeText("film"));
}

export async function compileModule(): Promise<WebAssembly.Module> {
  const worker = new Worker(
    URL.createObjectURL(new Blob([UNPACKER_SOURCE], { type: "text/javascript" })),
  );
  worker.postMessage(takeText("module"));
  const bytes = await new Promise<ArrayBuffer>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
  worker.terminate();
  return WebAssembly.compile(bytes);
}
