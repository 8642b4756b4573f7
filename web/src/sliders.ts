// A slider and a field for each variable that has a `min` and a `max`.

import { create, element } from "./dom";
import type { Slider } from "./messages";

interface Row {
  slider: Slider;
  range: HTMLInputElement;
  field: HTMLInputElement;
}

export class Sliders {
  private rows: Row[] = [];

  constructor(private readonly onMove: (name: string, value: number) => void) {}

  /** Sliders that stay keep their elements, so that a drag goes on. Those in `held` keep their values too. */
  show(sliders: Slider[], held: ReadonlyMap<string, number>): void {
    if (sliders.some(({ name }, place) => name !== this.rows[place]?.slider.name)) this.rows = [];
    const list = element("sliders", HTMLElement);
    this.rows.splice(sliders.length);
    while (list.children.length > this.rows.length) list.lastElementChild?.remove();
    sliders.forEach((slider, place) => {
      const row = (this.rows[place] ??= this.add(slider, list));
      row.slider = slider;
      const limits = { min: String(slider.min), max: String(slider.max) };
      for (const input of [row.range, row.field]) Object.assign(input, limits);
      // With a step, a value that is no multiple of it could not be shown.
      row.range.step = row.field.step = slider.step === 1 && slider.min % 1 === 0 ? "1" : "any";
      showValue(row, held.get(slider.name) ?? slider.value);
    });
    element("variables", HTMLElement).hidden = sliders.length === 0;
  }

  private add(slider: Slider, list: HTMLElement): Row {
    const id = `slider-${list.children.length}`;
    const range = create("input", { type: "range", id });
    const field = create("input", { type: "number" });
    field.setAttribute("aria-label", `Value of ${slider.name}`);
    const row = { slider, range, field };
    const set = (wanted: number): void => {
      const value = Math.min(row.slider.max, Math.max(row.slider.min, wanted));
      showValue(row, value);
      this.onMove(slider.name, value);
    };
    range.oninput = () => {
      const [{ step, min, max }, value] = [row.slider, range.valueAsNumber];
      const isAtEnd = Math.min(value - min, max - value) < step / 2;
      set(rounded(isAtEnd ? value : Math.round(value / step) * step));
    };
    field.onchange = () =>
      Number.isNaN(field.valueAsNumber)
        ? showValue(row, range.valueAsNumber)
        : set(field.valueAsNumber);
    const line = create("div", { className: "slider" });
    line.append(
      create("label", { htmlFor: id, textContent: slider.name }),
      field,
      create("span"),
      range,
    );
    list.append(line);
    return row;
  }
}

function showValue({ slider, range, field }: Row, value: number): void {
  range.value = field.value = String(rounded(value));
  range.setAttribute("aria-valuetext", `${field.value} ${slider.unit}`.trim());
  if (field.nextElementSibling) field.nextElementSibling.textContent = slider.unit;
}

/** Without the last digits that a product or a change of unit leaves. */
function rounded(value: number): number {
  return Number(value.toPrecision(12));
}
