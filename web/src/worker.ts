// Does one job away from the page, which ends it at any time by ending the worker.

import { describe, type Bytes, type FilmData, type Job, type Report } from "./messages";
import type { SceneJob } from "./messages";

function report(message: Report, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function warn(text: string | undefined): void {
  if (text) report({ kind: "warning", text });
}

let progressTold = -Infinity;

function progress(stage: string, share: number): void {
  if (share > 0 && performance.now() - progressTold < 50) return;
  progressTold = performance.now();
  report({ kind: "progress", stage, share });
}

function readScene(job: SceneJob): wasm_bindgen.Lab | null {
  const lab = new wasm_bindgen.Lab(job.head, job.name);
  for (const { name, bytes } of job.files) lab.addFile(name, bytes);
  const { source, values } = job;
  const [given = "", notes] =
    source instanceof Uint8Array ? lab.textOf(source) : [source ?? lab.filmText()];
  let text = given;
  if (values.length > 0) {
    lab.read(text);
    const names = values.map(([name]) => name);
    text = lab.assign(names, Float64Array.from(values.map(([, value]) => value)));
  }
  if (text !== source) report({ kind: "text", text });
  if (text.trim() === "") return null;
  warn(notes);
  warn(lab.read(text));
  const sliders = lab.sliders().map(({ name, value, min, max, step, unit }) => {
    return { name, value, min, max, step, unit };
  });
  report({ kind: "sliders", sliders });
  return lab;
}

function simulate(lab: wasm_bindgen.Lab, last: number): void {
  const started = performance.now();
  let flushed = started;
  let pieces: Uint8Array[] = [];
  lab.run(last, {
    // The bytes that the module passes lie in its memory, and are copied at once.
    bytes: (bytes) => pieces.push(bytes.slice()),
    flushed(frames) {
      const bytes: Bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
      pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
      [pieces, flushed] = [[], performance.now()];
      report({ kind: "frames", bytes, frames }, [bytes.buffer]);
    },
    // Each flush makes the film larger, so they grow rarer as the run goes on.
    isFlushDue: () => performance.now() - flushed > Math.min(16 + (flushed - started) / 8, 400),
    warning: warn,
    progress,
  });
}

function open({ bytes, name, flags }: FilmData): wasm_bindgen.Film {
  return new wasm_bindgen.Film(bytes, name, flags);
}

function perform(job: Job): void {
  if (job.kind === "scene") {
    const lab = readScene(job);
    if (lab && job.last !== null) simulate(lab, job.last);
  } else if (job.kind === "table") {
    const pieces: Bytes[] = [];
    const warning = open(job.film).table(job.table, job.first, job.hasUnits, {
      rows: (bytes) => pieces.push(bytes.slice()),
      progress: (share) => progress("Writing the table", share),
    });
    warn(warning);
    report({ kind: "table", table: new Blob(pieces) });
  } else {
    const samples = open(job.film).sound(job.first, job.pace, job.seconds);
    const channels = [0, 1].map((side) =>
      new Float32Array(samples.length / 2).map((_, at) => (samples[2 * at + side] ?? 0) / 32768),
    );
    const buffers = channels.map((channel) => channel.buffer);
    report({ kind: "sound", channels }, buffers);
  }
}

let started: Promise<unknown> = Promise.resolve();

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Job>) => {
  if (data instanceof WebAssembly.Module) {
    started = wasm_bindgen({ module_or_path: data });
    return;
  }
  started
    .then(() => perform(data))
    .then(
      () => report({ kind: "end", error: "" }),
      (error: unknown) => report({ kind: "end", error: describe(error) }),
    );
};
