// The film that the page shows, which a dropped file or a run of the lab replaces.

import type { Bytes, FilmData } from "./messages";

/** Milliseconds for which the old picture stays while a run is on its way to the same frame. */
const HOLD = 30;

export type Status = Omit<wasm_bindgen.Status, "on" | "free" | typeof Symbol.dispose> & {
  on: Set<string>;
};

export class Film {
  player: wasm_bindgen.Player;
  /** Counts the films that have been on screen. */
  generation = 0;
  /** When the run began whose film is not on screen yet. */
  private pendingSince: number | null = null;

  constructor(
    bytes: Bytes,
    public name: string,
    private flags: string[],
  ) {
    this.player = new wasm_bindgen.Player(bytes, name, flags);
  }

  /** Throws for a damaged film, and then leaves all as it was. */
  open(bytes: Bytes, name: string): void {
    const player = new wasm_bindgen.Player(bytes, name, []);
    this.player.free();
    [this.player, this.name, this.flags, this.pendingSince] = [player, name, [], null];
    this.generation++;
  }

  /** Starts the film of a run, which takes the place of this one at the same time and with the same view. */
  begin(bytes: Bytes, frames: number): void {
    this.player.begin(bytes, frames);
    this.pendingSince ??= performance.now();
  }

  get isPending(): boolean {
    return this.pendingSince !== null;
  }

  /** Lets so many milliseconds pass. */
  tick(elapsed: number): void {
    const since = this.pendingSince;
    if (since !== null && this.player.takeOver(performance.now() - since > HOLD)) {
      this.pendingSince = null;
      this.generation++;
    }
    this.player.tick(this.isPending ? 0 : elapsed);
  }

  status(): Status {
    const own = this.player.status();
    const { position, first, last, frames, fps, speed, time, aspect, zoom, color } = own;
    const on = new Set(own.on.split(" "));
    own.free();
    return { position, first, last, frames, fps, speed, time, aspect, zoom, color, on };
  }

  data(): FilmData {
    return { bytes: this.player.film() as Bytes, name: this.name, flags: this.flags };
  }
}
