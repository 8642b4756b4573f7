// Small helpers for the page's elements. Users' text only ever becomes `textContent`.

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

export function create<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
): HTMLElementTagNameMap[K] {
  return Object.assign(document.createElement(tag), properties);
}

/** Leaves a text that has not changed alone, so that it can be selected and is not read out again. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function setAttribute(target: HTMLElement, name: string, value: string): void {
  if (target.getAttribute(name) !== value) target.setAttribute(name, value);
}

/** Shows a message in its box, or hides the box if there is none. */
export function showMessage(id: "problem" | "errors" | "warnings", text: string): void {
  const box = element(id, HTMLElement);
  setText(box, text);
  box.hidden = text === "";
  if (id === "problem" && text) box.scrollIntoView({ block: "end" });
}

let noticeTimer = 0;

/** Lays a line over the picture for a few seconds. */
export function notify(text: string | undefined): void {
  const notice = element("notice", HTMLElement);
  notice.textContent = text ?? "";
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.textContent = ""), 4000);
}

export function download(name: string, parts: BlobPart[], type: string): void {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
