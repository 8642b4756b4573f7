// Starts the page, and brings it up to date for each picture of the display.

import { Controls } from "./controls";
import { element, notify, setText, showMessage } from "./dom";
import { acceptFiles, allowDownloads, offerDownloads } from "./files";
import { Film } from "./film";
import { Inspector } from "./inspector";
import { Jobs } from "./jobs";
import { Lab } from "./lab";
import { describe } from "./messages";
import { compileModule, readSettings, takePart } from "./parts";
import { Picture } from "./picture";
import { Sound } from "./sound";

/** After a longer gap between two pictures, in milliseconds, the page was hidden and the film has waited. */
const LONGEST_GAP = 500;

function showTitle(film: Film): void {
  setText(element("name", HTMLElement), film.name);
  setText(element("description", HTMLElement), film.player.description());
  document.title = `${film.name} - Flipbook`;
}

async function start(): Promise<void> {
  notify("");
  const [settings, compiling, bytes] = [readSettings(), compileModule(), takePart("film")];
  const module = await compiling;
  const { memory } = await wasm_bindgen({ module_or_path: module });
  const [film, jobs] = [new Film(bytes, settings.name, settings.flags), new Jobs(module)];
  film.player.startAt(settings.first);
  film.player.setSpeed(settings.speed);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) film.player.press(" ", "");
  const [picture, controls] = [new Picture(film, memory), new Controls(film)];
  const [inspector, sound] = [new Inspector(film), new Sound(film, jobs, settings.hasSound)];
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
    // The benchmark counts these.
    if (picture.draw()) dispatchEvent(new CustomEvent("picture", { detail: film.generation }));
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
