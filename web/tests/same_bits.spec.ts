// These fail when the engine has changed since `web/build-module` was last run.

import { readFileSync, statSync } from "node:fs";
import { expect, test, THROW } from "./fixtures";
import { scenesIn } from "./programs";

for (const [folderName, flags] of [
  ["samples/lessons", ""],
  ["samples", "--frames 4"],
] as const) {
  for (const [name, path] of scenesIn(folderName)) {
    test(`the page's engine gives the bits of \`datagen\` for ${name}`, async ({
      reader,
      folder,
      page,
    }) => {
      await reader.open(folder.publish(name, readFileSync(path), flags));
      const [film, html] = [".flip", ".html"].map(
        (kind) => statSync(folder.path(name + kind)).size,
      );
      expect(html! - (8 / 7) * film!).toBeLessThan(2_400_000);
      // With another film on screen, the one that is compared can only be the engine's.
      const text = await reader.editor.inputValue();
      await reader.editor.fill(THROW.replace("duration,2", "frames,1"));
      await reader.button("Run").click();
      await expect(reader.timeline).toHaveAttribute("max", "1");
      await reader.editor.fill(text);
      await reader.button("Run").click();
      await reader.expectFilm(`${name}.flip`);
      await expect(page.getByRole("alert")).toHaveCount(0);
    });
  }
}

test("the gallery leads to every lesson", async ({ reader, folder, page }) => {
  folder.run("datagen gallery");
  await page.goto(folder.url("gallery/index.html"));
  const lessons = scenesIn("samples/lessons").map(([name]) => `${name}.html`);
  const links = await page
    .getByRole("link")
    .evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  expect(links.sort()).toEqual(lessons.sort());
  const widths = await page
    .locator("img")
    .evaluateAll((all: HTMLImageElement[]) => all.map((image) => image.naturalWidth));
  expect(widths).toEqual(lessons.map(() => 640));
  await page.getByRole("link", { name: "atwood" }).click();
  await expect(page.getByRole("slider", { name: "m1" })).toBeVisible();
  await expect(reader.timeline).toHaveAttribute("max", "240");
});
