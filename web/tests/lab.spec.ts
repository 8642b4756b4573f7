import { unlinkSync } from "node:fs";
import { expect, test, THROW } from "./fixtures";

test("a slider simulates the scene again, at the same time of the film", async ({
  reader,
  folder,
  page,
}) => {
  await reader.open(folder.publish("throw", THROW));
  await reader.pauseAt(60);
  await page.getByRole("combobox", { name: "Body" }).selectOption("ball");
  await expect(page.getByRole("slider")).toHaveCount(3);
  await page.getByRole("slider", { name: "v", exact: true }).fill("12.5");
  await expect(reader.value("x")).toHaveText("13.5 m");
  await page.getByLabel("Value of g").fill("3.7");
  await page.keyboard.press("Enter");
  await expect(reader.value("y")).toHaveText("19.15 m");
  folder.run("datagen throw.csv set.flip --set v=12.5 --set g=3.7");
  await reader.expectFilm("set.flip");

  const saved = await reader.download("Save scene");
  expect(saved).toBe(THROW.replace("v,5 m/s", "v,12.5 m/s").replace("g,10 m", "g,3.7 m"));
  await reader.button("Reset").click();
  await expect(reader.value("x")).toHaveText("6 m");
  await expect(page.getByLabel("Value of g")).toHaveValue("10");
});

test("the last of many quick moves counts, and arrow keys move a slider", async ({
  reader,
  folder,
  page,
}) => {
  await reader.open(folder.publish("throw", THROW));
  const slider = page.getByRole("slider", { name: "v", exact: true });
  await slider.focus();
  for (let press = 0; press < 20; press++) await page.keyboard.press("ArrowRight");
  const speed = Number(await slider.inputValue());
  expect(speed).toBeGreaterThan(7);
  folder.run(`datagen throw.csv set.flip --set v=${speed}`);
  await reader.expectFilm("set.flip");
});

test("a slider writes as its file does, and a count takes whole steps", async ({
  reader,
  folder,
  page,
}) => {
  const scene =
    "[room]\nwidth;4 m\nheight;3 m\nframes;5\n[variables]\nname;value;min;max\nh0 (cm);150;50;250\nballs;3;1;9\nk;1;0;2\n" +
    "[bodies]\nx;y;vx;radius;count\n0,5 + 0,3 * i;h0;k;0,05;balls\n";
  await reader.open(folder.publish("comma", scene));
  await expect(page.getByRole("slider", { name: "balls" })).toHaveAttribute("step", "1");
  await page.getByRole("slider", { name: "balls" }).fill("7");
  await page.getByRole("slider", { name: "k", exact: true }).fill("0.25");
  await page.getByRole("slider", { name: "h0", exact: true }).fill("1.125");
  folder.run("datagen comma.csv set.flip --set balls=7 --set k=0.25 --set h0=1.125");
  await reader.expectFilm("set.flip");
});

test("what the command line has set stays set", async ({ reader, folder, page }) => {
  await reader.open(folder.publish("throw", THROW, "--set v=7 --set restitution=0.5 --frames 200"));
  await expect(page.getByLabel("Value of v")).toHaveValue("7");
  await page.getByRole("slider", { name: "g", exact: true }).fill("8");
  folder.run("datagen throw.csv set.flip --set v=7 --set restitution=0.5 --frames 200 --set g=8");
  await reader.expectFilm("set.flip");
});

test("a broken scene gets the error of `datagen`, and runs once it is mended", async ({
  reader,
  folder,
  page,
}) => {
  await reader.open(folder.publish("throw", THROW));
  await reader.pauseAt(60);
  await page.getByRole("combobox", { name: "Body" }).selectOption("ball");
  const broken = THROW.replace("ball,1 m", "ball,3 kg");
  await reader.editor.fill(broken);
  await expect(reader.editor).toHaveAttribute("aria-invalid", "true");
  const error = (await page.getByRole("alert").textContent()) ?? "";
  expect(error).toContain("throw.csv:16");
  folder.write("throw.csv", broken);
  expect(() => folder.run("datagen check throw.csv")).toThrow(error);
  await expect(reader.value("x")).toHaveText("6 m");

  await reader.editor.fill(broken.replace("3 kg", "3 m"));
  await expect(reader.value("x")).toHaveText("8 m");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("dropped scenes and films open, and typing is not lost unasked", async ({
  reader,
  folder,
  page,
}) => {
  await reader.open(folder.publish("throw", THROW));
  const other = THROW.replace("duration,2", "frames,33").replace("sideways", "à côté");
  folder.write("wide.csv", Buffer.from(`\ufeff${other.replaceAll("\n", "\r\n")}`, "utf16le"));
  await reader.drop("wide.csv");
  await expect(reader.timeline).toHaveAttribute("max", "33");
  await expect(reader.editor).toHaveValue(other);

  await reader.editor.fill(other.replace("33", "44"));
  await expect(reader.timeline).toHaveAttribute("max", "44");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await Promise.all([reader.drop("throw.flip"), asked]);
  await expect(reader.editor).toHaveValue(/frames,44/);
  await reader.download("Save scene");
  await reader.drop("throw.flip");
  await expect(reader.timeline).toHaveAttribute("max", "120");
  await expect(reader.editor).toHaveValue(THROW);
});

test("the lab has the files of its film, and takes a missing one by a drop", async ({
  reader,
  folder,
  page,
}) => {
  folder.publish(
    "small",
    "[room]\nwidth,16\nheight,16\nframes,3\nsound,on\n[bodies]\nx,y,vx,radius,color\n8,8,300,4,gold\n",
  );
  const made = ["back.png", "moving.gif", "moving.apng", "knock.wav"];
  for (const name of made)
    folder.run(
      `play export small.flip ${name} ${name.includes("mov") ? "--fps 10 --speed 0.1" : ""}`,
    );
  folder.run("play export small.flip photo.png --frames 1");
  folder.write(
    "tune.mid",
    Buffer.from("4d546864000000060000000100604d54726b0000000c00903c4060803c4000ff2f00", "hex"),
  );
  made.push("tune.mid");
  const scene =
    THROW.replace("duration,2", "duration,1\nbackground,back.png") +
    "[bodies]\nx,y,width,height,sprite\n9 m,9 m,2 m,2 m,moving.gif\n15 m,9 m,2 m,2 m,moving.apng\n" +
    "[sound]\nwhen,sound,notes\ntouch,knock.wav,tune.mid\n";
  const url = folder.publish("files", scene);
  folder.run("datagen files.csv set.flip --set v=9");
  folder.write(
    "photo.csv",
    scene.replace("v,5 m/s", "v,9 m/s").replace("#ff0000", "photo.png@end"),
  );
  folder.run("datagen photo.csv photo.flip");
  made.forEach((name) => unlinkSync(folder.path(name)));

  await reader.open(url);
  await page.getByRole("slider", { name: "v", exact: true }).fill("9");
  await reader.expectFilm("set.flip");
  await reader.drop("photo.csv");
  await expect(page.getByRole("alert")).toContainText(
    /cannot read photo.png[^]*drop it on the page/,
  );
  await reader.drop("photo.png");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await reader.expectFilm("photo.flip");
});

test("a heavy run shows its progress and can be stopped, and its frames stay", async ({
  reader,
  folder,
  page,
}) => {
  await reader.open(folder.publish("throw", THROW));
  const heavy =
    "[room]\nattraction,50\ncollide,pass\nframes,900000\n[bodies]\nradius,count\n1,400\n";
  await reader.editor.fill(heavy);
  await expect(page.getByRole("progressbar", { name: /Simulating/ })).toBeVisible();
  await expect(reader.timeline).toHaveAttribute("max", "900000");
  await expect.poll(async () => Number(await reader.timeline.inputValue())).toBeGreaterThan(3);
  await reader.button("Stop").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await reader.settle();
  const last = Number(await reader.timeline.getAttribute("max"));
  folder.write("heavy.csv", heavy);
  folder.run(`datagen heavy.csv heavy.flip --frames ${last}`);
  const printed = folder.run("play table heavy.flip totals").toString();
  expect(await reader.download("Download totals")).toBe(printed);

  await reader.editor.fill(
    "[room]\nwidth,16000\nheight,16000\n[bodies]\nradius,count\n0.5,9000000\n",
  );
  await expect(page.getByRole("alert")).toContainText("too much for a page");
});
