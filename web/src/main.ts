// Starts the page, and brings it up to date for each picture of the display.

import { Controls } from "./controls";
import { element, notify, setText, showMessage } from "./dom";
import { acceptFiles, allowDownloads, offerDownloads } from "./files";
import { Film } from "./film";
import { Inspector } from "./inspector";
import { Jobs } from "./jobs";
import { Lab } from "./lab";
import { describe } from "./messages";
import { compileModule, readFilm, readSettings } from "./parts";
import { Picture } from "./picture";
import { Sound } from "./sound";

/** After a longer gap between two pictures, in milliseconds, the page was hidden and the film has waited. */
const LONGEST_GAP = 500;

function showTitle(film: Film): void {
  setText(element("name", HTMLElement), film.name);
  setText(element("description", HTMLElement), film.player.description());
  document.title = `${film.name} - Flipbook`;
}

function draw(picture: Picture, film: Film): void {
  // The benchmark counts these events.
  if (picture.draw()) dispatchEvent(new CustomEvent("picture", { detail: film.generation }));
}

async function start(): Promise<void> {
  notify("");
  const settings = readSettings();
  const [module, bytes] = await Promise.all([compileModule(), readFilm()]);
  const { memory } = await wasm_bindgen({ module_or_path: module });
  const [film, jobs] = [new Film(bytes, settings.name, settings.flags), new Jobs(module)];
  film.player.startAt(settings.first);
  film.player.setSpeed(settings.speed);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) film.player.press(" ", "");
  const [picture, controls] = [new Picture(film, memory), new Controls(film)];
  const [inspector, sound] = [new Inspector(film), new Sound(film, jobs, settings.hasSound)];
  // The first picture does not wait for the lab's workers.
  showTitle(film);
  picture.shape(film.status());
  draw(picture, film);
  await new Promise((shown) => requestAnimationFrame(() => setTimeout(shown)));
  const lab = settings.hasLab ? new Lab(film, jobs, settings.last ?? Infinity) : null;
  offerDownloads(film, jobs);
  acceptFiles(film, lab);

  let [clock, titled, failed] = [NaN, -1, -1];
  const update = (elapsed: number): void => {
    film.tick(controls.isScrubbing || !(elapsed < LONGEST_GAP) ? 0 : elapsed);
    if (titled !== film.generation) {
      showTitle(film);
      picture.shape(film.status());
    }
    draw(picture, film);
    titled = film.generation;
    const status = film.status();
    controls.show(status);
    inspector.showBody(status, picture.unit);
    inspector.showGraphs(status);
    sound.follow(status, controls.isScrubbing);
    allowDownloads(!status.on.has("growing") && !film.isPending && !lab?.isBusy);
  };
  const refresh = (now: number): void => {
    requestAnimationFrame(refresh);
    try {
      if (failed !== film.generation || film.isPending) update(now - clock);
    } catch (error) {
      // A damaged film stays as it is until another takes its place.
      failed = film.generation;
      showMessage("problem", describe(error));
    }
    lab?.tick();
    jobs.showProgress();
    clock = now;
  };
  requestAnimationFrame(refresh);
}

start().catch((error) => showMessage("problem", describe(error)));
