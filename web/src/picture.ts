// The canvas: puts the module's pixels on it, and passes the mouse and fingers on.

import { element } from "./dom";
import type { Film, Status } from "./film";

/** More pixels than these are not drawn, however dense the screen is. */
const MOST_PIXELS = 1920 * 1080;

export class Picture {
  private readonly canvas = element("picture", HTMLCanvasElement);
  private readonly context = this.canvas.getContext("2d");
  private readonly fingers = new Map<number, DOMPoint>();
  private size = new DOMRect();
  private aspect = 0;

  constructor(
    private readonly film: Film,
    private readonly memory: WebAssembly.Memory,
  ) {
    const { canvas } = this;
    new ResizeObserver(() => (this.size = canvas.getBoundingClientRect())).observe(canvas);
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = (event) => this.release(event, "up");
    canvas.onpointercancel = (event) => this.release(event, "cancel");
    const turn = (event: WheelEvent): void => {
      event.preventDefault();
      // A pinch on a touchpad comes as small turns with Ctrl.
      const notch = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 3 : event.ctrlKey ? 17 : 100;
      this.point("wheel", placeOf(event), Math.max(-2, Math.min(2, -event.deltaY / notch)));
    };
    canvas.addEventListener("wheel", turn, { passive: false });
  }

  /** The canvas's pixels in one of the page. */
  get unit(): number {
    const area = Math.max(1, this.size.width * this.size.height);
    return Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / area));
  }

  /** Gives a narrow screen's canvas the shape of the picture. */
  shape({ aspect }: Status): void {
    if (aspect === this.aspect) return;
    this.aspect = aspect;
    element("screen", HTMLElement).style.setProperty("--aspect", String(aspect));
    this.size = this.canvas.getBoundingClientRect();
  }

  /** Tells whether the picture has changed. */
  draw(): boolean {
    const { canvas, size, unit } = this;
    const width = Math.max(1, Math.round(size.width * unit));
    const height = Math.max(1, Math.round(size.height * unit));
    const address = this.film.player.draw(width, height);
    if (address === undefined) return false;
    if (canvas.width !== width || canvas.height !== height) {
      [canvas.width, canvas.height] = [width, height];
    }
    const pixels = new Uint8ClampedArray(this.memory.buffer, address, 4 * width * height);
    this.context?.putImageData(new ImageData(pixels, width, height), 0, 0);
    return true;
  }

  private point(event: string, { x, y }: DOMPoint, notches = 0): void {
    this.film.player.point(event, x * this.unit, y * this.unit, notches, this.unit);
  }

  private press(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.fingers.set(event.pointerId, placeOf(event));
    this.point(this.fingers.size === 1 ? "down" : "cancel", placeOf(event));
  }

  /** One finger pans, and two zoom about the point between them. */
  private move(event: PointerEvent): void {
    const [before, now] = [this.fingers.get(event.pointerId), placeOf(event)];
    if (!before) return;
    const other = [...this.fingers.values()].find((finger) => finger !== before);
    this.fingers.set(event.pointerId, now);
    if (!other) return this.point("move", now);
    const span = ({ x, y }: DOMPoint): number => Math.max(1, Math.hypot(x - other.x, y - other.y));
    const middle = new DOMPoint((now.x + other.x) / 2, (now.y + other.y) / 2);
    // Four notches double the zoom.
    this.point("wheel", middle, 4 * Math.log2(span(now) / span(before)));
  }

  private release(event: PointerEvent, kind: "up" | "cancel"): void {
    if (this.fingers.delete(event.pointerId)) this.point(kind, placeOf(event));
  }
}

function placeOf(event: MouseEvent): DOMPoint {
  return new DOMPoint(event.offsetX, event.offsetY);
}
