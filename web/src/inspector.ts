// The selected body's values, and the graphs of the whole film.

import { create, element, notify, setText } from "./dom";
import type { Film, Status } from "./film";

/** The list offers so many bodies. Any other is chosen in the picture. */
const MOST_BODIES = 1000;

export class Inspector {
  private readonly list = element("body", HTMLSelectElement);
  private readonly graphs = element("graphs", HTMLCanvasElement);
  private listed = -1;
  private graphsDrawn = 0;

  constructor(private readonly film: Film) {
    const { list } = this;
    list.onfocus = () => this.fillList();
    list.onchange = () => film.player.select(list.value === "" ? undefined : Number(list.value));
  }

  /** `unit` is the canvas's pixels in one of the page. */
  showBody({ on }: Status, unit: number): void {
    if (this.listed !== this.film.generation) this.fillList();
    const selected = this.film.player.selected();
    const { id = "", title = "", values = [], outline = [] } = selected ?? {};
    selected?.free();
    this.choose(String(id), title);
    const hint = selected ? title : "Click a body to see its values.";
    setText(element("body-note", HTMLElement), values.length > 0 ? "" : hint);
    element("body-tools", HTMLElement).hidden = !selected && !on.has("follow") && !on.has("turn");

    const table = element("values", HTMLElement);
    if (table.children.length !== values.length) {
      table.replaceChildren(...values.map((_, place) => create(place % 2 ? "dd" : "dt")));
    }
    values.forEach((text, place) => setText(table.children[place] as HTMLElement, text));

    const frame = element("outline", HTMLElement);
    const [left, top, width, height] = [...outline].map((pixels) => `${pixels / unit}px`);
    frame.hidden = outline.length === 0;
    if (!frame.hidden) Object.assign(frame.style, { left, top, width, height });
  }

  /** They are drawn a few times a second, which leaves the time to the picture. */
  showGraphs({ on }: Status): void {
    const { graphs, film } = this;
    graphs.hidden = !on.has("graphs");
    if (graphs.hidden || performance.now() - this.graphsDrawn < 60) return;
    this.graphsDrawn = performance.now();
    const unit = Math.min(devicePixelRatio, 2);
    const width = Math.max(1, Math.round(graphs.clientWidth * unit));
    const height = Math.max(1, Math.round(graphs.clientHeight * unit));
    const pixels = new Uint8ClampedArray(film.player.graphs(width, height, 11 * unit));
    if (pixels.length === 0) {
      film.player.press("e", "");
      return notify("this film has no totals");
    }
    [graphs.width, graphs.height] = [width, height];
    graphs.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
  }

  private fillList(): void {
    const chosen = this.list.value;
    const options = this.film.player.bodies(MOST_BODIES).map((body) => {
      const option = create("option", {
        value: String(body.id),
        text: body.name || `id ${body.id}`,
      });
      body.free();
      return option;
    });
    this.list.replaceChildren(create("option", { value: "", text: "None" }), ...options);
    [this.list.value, this.listed] = [chosen, this.film.generation];
  }

  private choose(value: string, text: string): void {
    const { list } = this;
    if (list.value === value && list.selectedIndex >= 0) return;
    list.value = value;
    if (list.selectedIndex < 0) list.add(create("option", { value, text, selected: true }));
  }
}
