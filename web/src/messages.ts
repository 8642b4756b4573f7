// What the page and its workers tell each other.

export type Bytes = Uint8Array<ArrayBuffer>;

export interface NamedBytes {
  name: string;
  bytes: Bytes;
}

export type Slider = Pick<wasm_bindgen.Slider, "name" | "value" | "min" | "max" | "step" | "unit">;

/** A whole film, with its name and the flags of its view. */
export interface FilmData extends NamedBytes {
  flags: string[];
}

export interface SceneJob {
  kind: "scene";
  name: string;
  /** The film whose images, fonts and sounds the scene may name, and those that were dropped. */
  head: Bytes;
  files: NamedBytes[];
  /** A text, the content of a file, or else the film's own scene. */
  source: string | Bytes | null;
  /** The variables that sliders have set. */
  values: [string, number][];
  /** The frame at which to stop, or `null` to read the scene only. */
  last: number | null;
}

export type Job =
  | SceneJob
  | { kind: "table"; film: FilmData; table: string; first: number; hasUnits: boolean }
  | { kind: "sound"; film: FilmData; first: number; pace: number; seconds: number };

export type Report =
  | { kind: "text"; text: string }
  | { kind: "sliders"; sliders: Slider[] }
  | { kind: "frames"; bytes: Bytes; frames: number }
  | { kind: "table"; table: Blob }
  | { kind: "sound"; channels: Float32Array<ArrayBuffer>[] }
  | { kind: "progress"; stage: string; share: number }
  | { kind: "warning"; text: string }
  | { kind: "end"; error: string };

/** The module's errors read as they do in a terminal. Any other has a cause that only the browser knows. */
export function describe(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return /^(error|warning|note)\b/.test(text)
    ? text
    : `error: the browser could not go on (${text})\n  = help: it may be out of memory, or too old`;
}
