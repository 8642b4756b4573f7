// The controls of the clock and the view. A button stands for a key, as the window has it.

import { create, element, notify, setAttribute, setText } from "./dom";
import type { Film, Status } from "./film";

export class Controls {
  /** Whether the timeline is held. The film stands still meanwhile. */
  isScrubbing = false;
  private readonly timeline = element("timeline", HTMLInputElement);
  private readonly speed = element("speed", HTMLSelectElement);
  private readonly color = element("color", HTMLSelectElement);
  private readonly buttons = document.querySelectorAll<HTMLButtonElement>("button[data-key]");

  constructor(private readonly film: Film) {
    const { timeline, speed, color } = this;
    for (const button of this.buttons) {
      button.onclick = () => notify(film.player.press(button.dataset.key ?? "", ""));
    }
    timeline.oninput = () => film.player.goTo(timeline.valueAsNumber);
    timeline.onpointerdown = () => (this.isScrubbing = true);
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => (this.isScrubbing = false));
    }
    for (let power = -4; power <= 4; power++) this.offerSpeed(2 ** power);
    speed.onchange = () => film.player.setSpeed(Number(speed.value));
    color.onchange = () => notify(film.player.colorBy(color.selectedIndex));
    addEventListener("keydown", (event) => this.press(event));
  }

  show({ position, first, last, speed, time, color, on }: Status): void {
    const [{ timeline }, frame] = [this, Math.floor(position)];
    setAttribute(timeline, "min", String(first));
    setAttribute(timeline, "max", String(last));
    if (!this.isScrubbing && timeline.valueAsNumber !== frame) timeline.valueAsNumber = frame;
    setAttribute(timeline, "aria-valuetext", `frame ${frame} of ${last}, time ${time}`);
    setText(element("clock", HTMLElement), `t = ${time}`);
    setAttribute(element("play", HTMLElement), "aria-label", on.has("playing") ? "Pause" : "Play");
    for (const button of this.buttons) {
      const { state } = button.dataset;
      if (state) setAttribute(button, "aria-pressed", String(on.has(state)));
    }
    if (this.speed.value !== String(speed)) this.offerSpeed(speed).selected = true;
    if (this.color.selectedIndex !== color) this.color.selectedIndex = color;
  }

  private offerSpeed(speed: number): HTMLOptionElement {
    const options = [...this.speed.options];
    const known = options.find((option) => option.value === String(speed));
    if (known) return known;
    const text = speed < 1 && Number.isInteger(1 / speed) ? `1/${1 / speed}×` : `${speed}×`;
    const option = create("option", { value: String(speed), text });
    this.speed.add(option, options.find((other) => Number(other.value) > speed) ?? null);
    return option;
  }

  /** A key is the player's unless the control in focus has a use for it. */
  private press(event: KeyboardEvent): void {
    const { key, code, target } = event;
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const isIn = (selector: string): boolean =>
      target instanceof Element && target.matches(selector);
    const isTaken =
      isIn("textarea, select, input[type=number]") ||
      (key === " " && isIn("button, input[type=checkbox]")) ||
      (key.length > 1 && (event.altKey || isIn("input[type=range]:not(#timeline)")));
    if (isShortcut || isTaken || !this.film.player.hasKey(key, code)) return;
    event.preventDefault();
    notify(this.film.player.press(key, code));
  }
}
