// Plays the film's sound in step with its clock. A worker makes it, a clip at a time.

import { element, setAttribute, showMessage } from "./dom";
import type { Film, Status } from "./film";
import type { Jobs, Running } from "./jobs";

/** The most seconds in a clip, and how long before its end the next is asked for. */
const [CLIP, LEAD] = [30, 5];
/** The seconds by which the sound may be off the picture before it is set right. */
const DRIFT = 0.08;

interface Clip {
  generation: number;
  /** Its first frame, and the frames in each of its seconds. */
  first: number;
  pace: number;
  seconds: number;
  buffer?: AudioBuffer;
}

export class Sound {
  private readonly button = element("sound", HTMLButtonElement);
  /** It exists while the sound is on. Browsers let it start only at a click. */
  private context: AudioContext | null = null;
  private clip: Clip | null = null;
  private coming: { clip: Clip; job: Running } | null = null;
  /** What sounds, and the context's time at which its clip started. */
  private playing: { clip: Clip; source: AudioBufferSourceNode; origin: number } | null = null;

  constructor(
    private readonly film: Film,
    private readonly jobs: Jobs,
    private readonly isAllowed: boolean,
  ) {
    this.button.onclick = () => this.toggle();
    // The film's clock stops with the page's pictures.
    document.addEventListener("visibilitychange", () => this.silence());
  }

  follow(status: Status, isHeld: boolean): void {
    const { on, position } = status;
    this.button.hidden = !this.isAllowed || !on.has("audible");
    if (!this.context || this.button.hidden || on.has("growing")) return this.silence();
    this.prepare(status);
    const { clip, context } = this;
    const isRunning = on.has("playing") && !on.has("reversed") && !isHeld;
    if (!clip?.buffer || !isRunning || this.secondsLeft(clip, status) <= 0) return this.silence();
    const offset = (position - clip.first) / clip.pace;
    const lag = this.playing ? context.currentTime - this.playing.origin - offset : Infinity;
    const isInStep = Math.abs(lag) < DRIFT + 1 / clip.pace;
    if (isInStep && this.playing?.clip === clip) return;
    this.silence();
    const source = new AudioBufferSourceNode(context, { buffer: clip.buffer });
    source.connect(context.destination);
    source.start(0, offset);
    this.playing = { clip, source, origin: context.currentTime - offset };
  }

  private toggle(): void {
    this.silence();
    void this.context?.close();
    this.context = this.context ? null : new AudioContext();
    setAttribute(this.button, "aria-pressed", String(this.context !== null));
  }

  private silence(): void {
    this.playing?.source.stop();
    this.playing = null;
  }

  /** How much of a clip lies ahead of the present position. 0 if it does not hold that. */
  private secondsLeft(clip: Clip, { position, fps, speed }: Status): number {
    const isCurrent = clip.generation === this.film.generation && clip.pace === fps * speed;
    const offset = (position - clip.first) / clip.pace;
    return isCurrent && offset >= 0 ? Math.max(0, clip.seconds - offset) : 0;
  }

  /** Asks for the clip that will be needed next. A short film is one clip. */
  private prepare(status: Status): void {
    const { position, first, last, fps, speed } = status;
    const [pace, { generation }] = [fps * speed, this.film];
    const remaining = (from: number): number => (last + 1 - from) / pace;
    const suffices = (clip?: Clip | null): boolean =>
      !!clip && this.secondsLeft(clip, status) >= Math.min(LEAD, remaining(position) - 0.5 / pace);
    if (suffices(this.clip) || suffices(this.coming?.clip)) return;
    const from = remaining(first) <= CLIP ? first : Math.floor(position);
    const seconds = Math.min(Math.max(CLIP, LEAD + 2 / pace), remaining(from));
    const clip: Clip = { generation, first: from, pace, seconds };
    this.coming?.job.cancel();
    const job = this.jobs.start({ kind: "sound", film: this.film.data(), ...clip }, (report) => {
      if (report.kind === "end" && report.error) showMessage("problem", report.error);
      if (report.kind !== "sound") return;
      const [length, sampleRate] = [report.channels[0]?.length || 1, wasm_bindgen.sampleRate()];
      const buffer = new AudioBuffer({ length, sampleRate, numberOfChannels: 2 });
      report.channels.forEach((samples, side) => buffer.copyToChannel(samples, side));
      [clip.buffer, this.clip] = [buffer, clip];
    });
    this.coming = { clip, job };
  }
}
