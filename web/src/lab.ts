// The scene's text and its sliders. Each change simulates the scene again.

import { download, element, notify, setAttribute, showMessage } from "./dom";
import type { Film } from "./film";
import type { Jobs, Running } from "./jobs";
import type { Bytes, NamedBytes, Report, SceneJob, Slider } from "./messages";
import { Sliders } from "./sliders";

/** Milliseconds without a keystroke before a text is run. */
const TYPING_PAUSE = 500;
/** While a slider moves, a run has so many milliseconds to reach the screen before the next starts. */
const TURN = 250;

/** The most milliseconds that the run takes which has the browser compile the engine. */
const WARM_UP = 1000;

interface Run {
  job: Running;
  started: number;
  hasFrames: boolean;
  warnings: string[];
}

export class Lab {
  private readonly editor = element("text", HTMLTextAreaElement);
  private readonly sliders = new Sliders((name, value) => this.slide(name, value));
  private head: Bytes = new Uint8Array();
  private files: NamedBytes[] = [];
  /** The text before sliders have set `values` in it. `null` until that of a file or a film is known. */
  private base: string | null = null;
  private readonly values = new Map<string, number>();
  private hasUnsavedTyping = false;
  private run: Run | null = null;
  private isSliderDue = false;
  private typing = 0;
  private isWarm = false;

  /** Runs stop at frame `last` until the text is edited. */
  constructor(
    private readonly film: Film,
    private readonly jobs: Jobs,
    private last: number,
  ) {
    element("scene", HTMLElement).hidden = false;
    this.editor.oninput = () => this.edit();
    element("run", HTMLButtonElement).onclick = () => this.runAgain();
    element("save", HTMLButtonElement).onclick = () => this.save();
    element("reset", HTMLButtonElement).onclick = () => this.reset();
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("beforeunload", (event) => this.hasUnsavedTyping && event.preventDefault());
    this.adoptFilm();
  }

  /** Whether the film on screen is yet to follow the scene. */
  get isBusy(): boolean {
    return this.run !== null || this.isSliderDue || this.typing !== 0;
  }

  /** Whether the scene may be replaced. It asks if that would lose what has been typed. */
  mayReplace(): boolean {
    return (
      !this.hasUnsavedTyping || confirm("The scene has changes that are not saved. Drop them?")
    );
  }

  /** Takes the scene of the film on screen. */
  openFilm(): void {
    this.last = Infinity;
    this.adoptFilm();
  }

  openScene(bytes: Bytes): void {
    this.forget();
    this.wholeFilm();
    this.film.player.goTo(0);
    this.start(bytes);
  }

  addFiles(files: NamedBytes[]): void {
    const isReplaced = (old: NamedBytes): boolean => files.some(({ name }) => name === old.name);
    this.files = [...this.files.filter((old) => !isReplaced(old)), ...files];
  }

  runAgain(): void {
    this.start(this.base);
  }

  /** Called for each picture. */
  tick(): void {
    const { run } = this;
    const isOnItsWay = run && (!run.hasFrames || this.film.isPending);
    if (this.isSliderDue && !(isOnItsWay && performance.now() - run.started < TURN)) {
      this.start(this.base);
    }
  }

  private adoptFilm(): void {
    this.forget();
    this.head = this.film.player.head() as Bytes;
    this.start(null, null);
  }

  private forget(): void {
    [this.base, this.hasUnsavedTyping] = [null, false];
    this.values.clear();
    this.sliders.show([], this.values);
  }

  private wholeFilm(): void {
    this.last = Infinity;
    this.film.player.startAt(0);
  }

  private edit(): void {
    [this.base, this.hasUnsavedTyping] = [this.editor.value, true];
    this.values.clear();
    this.cancel();
    this.wholeFilm();
    this.typing = window.setTimeout(() => this.runAgain(), TYPING_PAUSE);
  }

  private slide(name: string, value: number): void {
    this.values.set(name, value);
    this.isSliderDue = true;
    this.tick();
  }

  /** Puts the sliders back to what the text had. */
  private reset(): void {
    this.values.clear();
    this.editor.value = this.base ?? "";
    this.runAgain();
  }

  private save(): void {
    // A spreadsheet needs the mark to read UTF-8.
    const mark = /[^\0-\x7f]/.test(this.editor.value) ? "\ufeff" : "";
    download(`${this.film.name}.csv`, [mark, this.editor.value], "text/csv");
    this.hasUnsavedTyping = false;
  }

  private press(event: KeyboardEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    if (event.key === "Enter") this.runAgain();
    else if (event.key === "s") this.save();
    else return;
    event.preventDefault();
  }

  private cancel(): void {
    clearTimeout(this.typing);
    this.run?.job.cancel();
    this.film.player.end();
    [this.run, this.isSliderDue, this.typing] = [null, false, 0];
  }

  private start(source: SceneJob["source"], last: number | null = this.last): void {
    this.cancel();
    element("reset", HTMLButtonElement).disabled = this.values.size === 0;
    const { head, files } = this;
    const [name, values] = [`${this.film.name}.csv`, [...this.values]];
    const job = this.jobs.start(
      { kind: "scene", name, head, files, source, values, last },
      (report) => this.take(run, report),
    );
    const run: Run = { job, started: performance.now(), hasFrames: false, warnings: [] };
    this.run = run;
  }

  private take(run: Run, report: Report): void {
    if (report.kind === "text") {
      this.editor.value = report.text;
      this.base ??= report.text;
    } else if (report.kind === "sliders") {
      this.showErrors("");
      showMessage("warnings", run.warnings.join("\n\n"));
      this.sliders.show(report.sliders, this.values);
      this.warmUp(report.sliders);
    } else if (report.kind === "frames" && run.hasFrames) {
      this.film.player.append(report.bytes);
    } else if (report.kind === "frames") {
      this.film.begin(report.bytes, report.frames);
      run.hasFrames = true;
    } else if (report.kind === "warning") {
      run.warnings.push(report.text);
      showMessage("warnings", run.warnings.join("\n\n"));
    } else if (report.kind === "end") {
      this.film.player.end();
      this.run = null;
      this.showErrors(report.error);
      if (report.error && document.activeElement !== this.editor) {
        notify(report.error.split("\n", 1)[0]);
      }
    }
  }

  /** A browser compiles what it first runs. So a slider's first move is as quick as any, after a run that nobody sees. */
  private warmUp([slider]: Slider[]): void {
    if (this.isWarm || !slider || this.base === null) return;
    this.isWarm = true;
    const { head, files, base: source } = this;
    const values: SceneJob["values"] = [[slider.name, slider.value]];
    const job = this.jobs.start(
      { kind: "scene", name: "", head, files, source, values, last: 30 },
      () => {},
      false,
    );
    setTimeout(() => job.cancel(), WARM_UP);
  }

  private showErrors(text: string): void {
    showMessage("errors", text);
    setAttribute(this.editor, "aria-invalid", String(text !== ""));
  }
}
