// Times exported pages in headless Chromium, and prints the table of `benches/run pages` as JSON.

import { readFileSync } from "node:fs";
import { chromium, type Page } from "@playwright/test";
import { Folder, launchOptions, scenesIn } from "./tests/programs";

const DISCS =
  "[room]\nwidth,1280\nheight,720\nduration,10\n[bodies]\nradius,speed,color,count\n5,120,gold|teal|tomato,2000\n";

/** Notes the time of each picture since the page was asked for, and which film it is of. */
const WATCH = `window.pictures = [];
  addEventListener("picture", ({ detail }) => pictures.push([performance.now(), detail]));
  addEventListener("input", () => (window.moved = performance.now()), true);`;

const [folder, browser] = [new Folder(), await chromium.launch(launchOptions)];

/** A context of its own has no compiled code from an earlier page. Gives the first picture's time too. */
async function open(url: string): Promise<[Page, number]> {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(WATCH);
  await page.goto(url);
  return [page, await when(page, "pictures[0]?.[0]")];
}

async function when(page: Page, expression: string): Promise<number> {
  return (await (await page.waitForFunction(expression)).jsonValue()) as number;
}

async function sliderDelay(page: Page): Promise<number> {
  const slider = page.locator("#sliders input[type=range]").first();
  await page.waitForTimeout(2000);
  await slider.press(
    (await slider.inputValue()) === (await slider.getAttribute("max")) ? "ArrowLeft" : "ArrowRight",
  );
  return when(page, "pictures.find(([, film]) => film > 0)?.[0] - moved");
}

function spread(values: number[], unit: string, digits = 0): string {
  const sorted = values.toSorted((a, b) => a - b);
  const [median, most] = [sorted[sorted.length >> 1], sorted.at(-1)].map((value) =>
    value?.toFixed(digits),
  );
  return `${median} ${unit}, and ${most} ${unit} at most`;
}

const excess = (name: string): number =>
  (folder.read(`${name}.html`).length - folder.read(`${name}.flip`).length) / 1e6;

const [firsts, delays, excesses]: [number[], number[], number[]] = [[], [], []];
for (const [name, path] of scenesIn("samples/lessons")) {
  const [page, first] = await open(folder.publish(name, readFileSync(path)));
  firsts.push(first);
  delays.push(await sliderDelay(page));
  excesses.push(excess(name));
  await page.close();
}

const [page, first] = await open(folder.publish("discs", DISCS));
await page.waitForTimeout(6000);
const times = (await page.evaluate<number[][]>("pictures")).map(([time = 0]) => time);
const late = times.filter((time) => time > first + 1000);
const rate = (1000 * (late.length - 1)) / ((late.at(-1) ?? 0) - (late[0] ?? 0));
const size = await page.evaluate<string>("picture.width + 'x' + picture.height");
const withLab = excess("discs");
folder.run("play export discs.flip discs.html --no-lab");
const film = (folder.read("discs.flip").length / 1e6).toFixed(1);

const table = [
  ["Measure", "Lessons: the median", "2,000 discs for 10 s"],
  ["First picture", spread(firsts, "ms"), `${first.toFixed(0)} ms`],
  ["From a slider's move to a picture of the new film", spread(delays, "ms"), "-"],
  ["Pictures a second", "-", `${rate.toFixed(1)} at ${size}`],
  [
    "The page's size over its film's",
    spread(excesses, "MB", 2),
    `${withLab.toFixed(2)} MB over ${film} MB, or ${excess("discs").toFixed(2)} MB with \`--no-lab\``,
  ],
];
console.log(JSON.stringify(table));
await browser.close();
folder.remove();
