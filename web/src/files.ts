// Files in and out: those that are dropped or chosen, and the tables and the film as downloads.

import { download, element, showMessage } from "./dom";
import type { Film } from "./film";
import type { Jobs } from "./jobs";
import type { Lab } from "./lab";
import { describe, type NamedBytes } from "./messages";

/** The names of what a scene refers to. Any other file is a film or a scene. */
const ASSET = /\.(png|apng|jpe?g|gif|bmp|ttf|otf|ttc|wav|midi?)$/i;

export function offerDownloads(film: Film, jobs: Jobs): void {
  element("download", HTMLButtonElement).onclick = () =>
    download(`${film.name}.flip`, [film.data().bytes], "application/octet-stream");
  for (const button of document.querySelectorAll<HTMLButtonElement>("button[data-table]")) {
    const table = button.dataset.table ?? "";
    button.onclick = () => {
      const [name, hasUnits] = [
        `${film.name}-${table}.csv`,
        element("units", HTMLInputElement).checked,
      ];
      showMessage("problem", "");
      jobs.start(
        { kind: "table", film: film.data(), table, first: film.status().first, hasUnits },
        (report) => {
          if (report.kind === "table") download(name, [report.table], "text/csv");
          if (report.kind === "warning") showMessage("warnings", report.text);
          if (report.kind === "end") showMessage("problem", report.error);
        },
      );
    };
  }
}

/** While a run is under way the film is not whole, and neither would a download be. */
export function allowDownloads(isAllowed: boolean): void {
  for (const button of document.querySelectorAll<HTMLButtonElement>("[data-table], #download")) {
    if (button.disabled === isAllowed) button.disabled = !isAllowed;
  }
}

export function acceptFiles(film: Film, lab: Lab | null): void {
  const take = (files: FileList | null | undefined): void => {
    showMessage("problem", "");
    open([...(files ?? [])], film, lab).catch((error) => showMessage("problem", describe(error)));
  };
  const chooser = element("files", HTMLInputElement);
  element("open", HTMLButtonElement).onclick = () => chooser.click();
  chooser.onchange = () => {
    take(chooser.files);
    chooser.value = "";
  };
  for (const kind of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") take(event.dataTransfer.files);
    });
  }
}

function refusal(file: { name: string }, cause: string, remedy: string): Error {
  return new Error(`error: ${file.name}: ${cause}\n  = help: ${remedy}`);
}

async function read(file: File): Promise<NamedBytes> {
  const most = wasm_bindgen.largestFile();
  if (file.size > most) {
    const cause = `it is larger than ${most / 1e6} MB, which is too much for a page`;
    throw refusal(file, cause, "open it with `play` or `datagen`");
  }
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

async function open(chosen: File[], film: Film, lab: Lab | null): Promise<void> {
  const files = await Promise.all(chosen.map(read));
  const [main, second] = files.filter(({ name }) => !ASSET.test(name));
  if (second) throw refusal(second, "a page shows one scene or film", "drop them one at a time");
  const isFilm = main !== undefined && wasm_bindgen.isFilm(main.bytes);
  if (!lab && !isFilm && files[0]) {
    throw refusal(
      files[0],
      "this page only plays films",
      "drop a `.flip`, or use a page with a lab",
    );
  }
  if (main && lab?.mayReplace() === false) return;
  lab?.addFiles(files.filter((file) => file !== main));
  if (!main) return lab?.runAgain();
  const name = main.name.replace(/\.[^.]*$/, "");
  if (isFilm) {
    film.open(main.bytes, name);
    showMessage("problem", film.player.warnings());
    lab?.openFilm();
  } else {
    film.name = name;
    lab?.openScene(main.bytes);
  }
}
