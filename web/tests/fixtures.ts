import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Folder } from "./programs";

export { expect };

/** A ball that is thrown sideways and falls for 2 s, so that x = 1 + v t and y = 21 − g t² / 2. */
export const THROW = `# A ball is thrown sideways.
[room]
width,40 m
height,22.5 m
gravity,g
duration,2

[variables]
name,value,min,max
g,10 m/s2,0 m/s2,10 m/s2
v,5 m/s,0 m/s,15 m/s
unlimited,1

[bodies]
name,x,y,vx,radius,color
ball,1 m,21 m,v,0.5 m,#ff0000
`;

/** A page as its user sees it. */
export class Reader {
  readonly timeline: Locator;
  readonly editor: Locator;

  constructor(
    readonly page: Page,
    readonly folder: Folder,
  ) {
    this.timeline = page.getByRole("slider", { name: "Frame" });
    this.editor = page.getByRole("textbox", { name: "Scene text" });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async open(url: string) {
    await this.page.goto(url);
    await expect(this.timeline).toHaveAttribute("aria-valuetext", /frame/);
    await expect(this.button("Download the film")).toBeEnabled();
  }

  /** Waits until what has been done is drawn. */
  async settle() {
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async pauseAt(frame: number) {
    if (await this.button("Pause").isVisible()) await this.button("Pause").click();
    await expect(this.button("Play")).toBeVisible();
    await this.timeline.fill(String(frame));
    await this.expectFrame(frame);
  }

  async expectFrame(frame: number) {
    await expect(this.timeline).toHaveAttribute("aria-valuetext", new RegExp(`^frame ${frame} of`));
  }

  /** Saves what a button downloads under a name in the folder, and gives its text. */
  async download(button: string, name = "downloaded") {
    await this.settle();
    const download = this.page.waitForEvent("download");
    await this.button(button).click();
    await (await download).saveAs(this.folder.path(name));
    return this.folder.read(name).toString();
  }

  /** Compares every bit of the film on the page with a film of the folder. */
  async expectFilm(name: string) {
    await this.download("Download the film", "downloaded.flip");
    this.folder.run(`play diff downloaded.flip ${name}`);
    for (const table of ["totals", "events"]) {
      const [own, other] = ["downloaded.flip", name].map((film) =>
        this.folder.run(`play table ${film} ${table}`),
      );
      expect(own!.equals(other!), `the ${table} are the same`).toBe(true);
    }
  }

  async drop(...names: string[]) {
    const files = names.map((name) => ({ name, bytes: [...this.folder.read(name)] }));
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of files)
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, files);
    await this.page.dispatchEvent("#picture", "drop", { dataTransfer });
  }

  value(name: string) {
    return this.page.locator(`dt:text-is("${name}") + dd`);
  }

  /** The middle of the pure red pixels on the page, and their number in pixels of the page. */
  async red() {
    await this.settle();
    return this.page.locator("#picture").evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
      const box = canvas.getBoundingClientRect();
      const unit = canvas.width / box.width;
      let [x, y, count] = [0, 0, 0];
      for (let pixel = 0; 4 * pixel < data.length; pixel++) {
        if (data[4 * pixel]! < 140 || data[4 * pixel + 1]! > 40) continue;
        x += (pixel % canvas.width) + 0.5;
        y += Math.floor(pixel / canvas.width) + 0.5;
        count++;
      }
      return { x: box.x + x / count / unit, y: box.y + y / count / unit, area: count / unit ** 2 };
    });
  }
}

/** Every test also holds that its pages throw nothing and ask for nothing. */
export const test = base.extend<{ folder: Folder; reader: Reader }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  folder: async ({}, use) => {
    const folder = new Folder();
    await use(folder);
    folder.remove();
  },
  reader: async ({ page, folder }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      const isOwn = request.isNavigationRequest() || /^(blob|data):/.test(request.url());
      if (!isOwn && !page.url().endsWith("index.html")) faults.push(request.url());
    });
    await use(new Reader(page, folder));
    expect(faults).toEqual([]);
  },
});
