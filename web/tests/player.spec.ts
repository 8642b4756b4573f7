import { expect, test, THROW } from "./fixtures";

test("it plays, pauses, steps and scrubs", async ({ reader, folder, page }) => {
  await reader.open(folder.publish("throw", THROW));
  await expect(page).toHaveTitle("throw - Flipbook");
  await expect(page.getByText("A ball is thrown sideways.").first()).toBeVisible();
  await expect.poll(async () => Number(await reader.timeline.inputValue())).toBeGreaterThan(10);
  await reader.pauseAt(60);
  await expect(page.locator("#clock")).toHaveText("t = 1 s");
  await reader.button("Step forward").click();
  await reader.expectFrame(61);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await reader.expectFrame(59);
  await page.keyboard.press("End");
  await reader.expectFrame(120);
  await page.keyboard.press("]");
  await expect(page.getByLabel("Speed", { exact: true })).toHaveValue("2");
});

for (const flags of ["", "--no-lab"]) {
  test(`its picture is the export's ${flags}`, async ({ reader, folder, page }) => {
    await reader.open(
      folder.publish("atwood", folder.run("datagen new atwood"), "", `${flags} --grid`),
    );
    await reader.pauseAt(90);
    await reader.button("Trails").click();
    await expect(reader.button("Trails")).toHaveAttribute("aria-pressed", "true");
    const { size, pixels } = await page
      .locator("#picture")
      .evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
        const text = Array.from(data, (byte) => String.fromCharCode(byte)).join("");
        return { size: `${canvas.width}x${canvas.height}`, pixels: btoa(text) };
      });
    const shown = Buffer.from(pixels, "base64");
    const drawn = folder.run(
      `play export atwood.flip - --frames 90 --size ${size} --grid --trails`,
    );
    expect(shown.length).toBe(drawn.length);
    const differs = (level: number, at: number) => level !== drawn[at % 2 ? at : at ^ 2];
    expect(shown.filter(differs).length).toBe(0);
  });
}

test("a click shows a body's values, and the picture zooms and follows it", async ({
  reader,
  folder,
  page,
}) => {
  await reader.open(folder.publish("throw", THROW));
  await reader.pauseAt(60);
  const ball = await reader.red();
  await page.mouse.click(ball.x, ball.y);
  await expect(reader.value("x")).toHaveText("6 m");
  await expect(reader.value("y")).toHaveText("16 m");
  await expect(reader.value("vy")).toHaveText("-10 m/s");
  for (let notch = 0; notch < 4; notch++) await page.mouse.wheel(0, -100);
  await expect.poll(async () => (await reader.red()).area / ball.area).toBeCloseTo(4, 0);
  expect(Math.abs((await reader.red()).x - ball.x)).toBeLessThan(1.5);

  await reader.button("Follow").click();
  await reader.pauseAt(100);
  const [followed, box] = [await reader.red(), (await page.locator("#picture").boundingBox())!];
  expect(
    Math.hypot(followed.x - box.x - box.width / 2, followed.y - box.y - box.height / 2),
  ).toBeLessThan(1.5);
});

test("the keyboard alone selects a body and shows the graphs", async ({ reader, folder, page }) => {
  await reader.open(folder.publish("throw", THROW));
  await page.keyboard.press("End");
  await page.keyboard.press("e");
  await expect(page.getByRole("img", { name: /energy and momentum/ })).toBeVisible();
  await page.getByRole("combobox", { name: "Body" }).focus();
  await page.keyboard.press("ArrowDown");
  await expect(reader.value("x")).toHaveText("11 m");
  const unnamed = (await page.locator("body").ariaSnapshot()).match(
    /- (button|slider|combobox|textbox|spinbutton|checkbox|img)(?! ").*/g,
  );
  expect(unnamed).toBeNull();
});

test("each table is that of `play table`", async ({ reader, folder, page }) => {
  await reader.open(
    folder.publish("lesson", folder.run("datagen new ballistic-pendulum"), "", "--no-lab"),
  );
  for (const table of ["bodies", "totals", "events", "bonds", "forces", "variables"]) {
    const printed = folder.run(`play table lesson.flip ${table}`).toString();
    expect(await reader.download(`Download ${table}`)).toBe(printed);
  }
  await page.getByLabel("With units").check();
  const printed = folder.run("play table lesson.flip totals --units").toString();
  expect(await reader.download("Download totals")).toBe(printed);
});

test("a page of a range keeps to it", async ({ reader, folder, page }) => {
  await reader.open(folder.publish("throw", THROW, "", "--frames 30..90 --speed 0.3"));
  await expect(page.getByLabel("Speed", { exact: true })).toHaveValue("0.3");
  await page.keyboard.press("End");
  await reader.expectFrame(90);
  await page.keyboard.press("ArrowRight");
  await reader.expectFrame(30);
  const printed = folder.run("play table throw.flip bodies --frames 30..90").toString();
  expect(await reader.download("Download bodies")).toBe(printed);
});

test("its sound is the export's", async ({ reader, folder, page }) => {
  await page.addInitScript(() => {
    const Source = AudioBufferSourceNode;
    window.AudioBufferSourceNode = class extends Source {
      start() {
        const left = Array.from(this.buffer!.getChannelData(0), (sample) => sample * 32768);
        Object.assign(window, { heard: left });
        super.start();
      }
    };
  });
  const scene =
    "[room]\nwidth,200\nheight,100\nframes,60\nsound,on\n[bodies]\nx,y,vx,radius\n100,50,400,9\n";
  await reader.open(folder.publish("bounce", scene));
  await reader.button("Sound").click();
  const heard = (await (await page.waitForFunction("window.heard")).jsonValue()) as number[];
  folder.run("play export bounce.flip bounce.wav");
  const wave = folder.read("bounce.wav");
  const start = wave.indexOf("data") + 8;
  const left = Array.from({ length: 61 * 800 }, (_, at) => wave.readInt16LE(start + 4 * at));
  expect(Math.max(...left)).toBeGreaterThan(1000);
  expect(heard.length).toBe(left.length);
  expect(heard.filter((sample, at) => sample !== left[at])).toEqual([]);
});

test("names and captions stay text", async ({ reader, folder, page }) => {
  const markup = "</script><img src=x onerror=document.write(1)><!--";
  const scene = `# ${markup}\n[room]\nframes,2\n[bodies]\nname,x,y,radius\n${markup},50,50,9\n[text]\ntext\n${markup}\n`;
  folder.write("scene.csv", scene);
  folder.run("datagen scene.csv <b>&amp;.flip");
  folder.run(`play export <b>&amp;.flip page.html --follow 0`);
  await reader.open(folder.url("page.html"));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>&amp;");
  await expect(page.locator("#description")).toHaveText(markup);
  await expect(reader.editor).toHaveValue(scene);
  await page.getByRole("combobox", { name: "Body" }).selectOption({ label: markup });
  await expect(reader.value("x")).toHaveText("50");
  await expect(page.locator("img, b")).toHaveCount(0);
});

test("without its lab a page lacks the scene, and opens films alone", async ({
  reader,
  folder,
  page,
}) => {
  await reader.open(folder.publish("throw", THROW, "--set v=7", "--no-lab"));
  await expect(reader.editor).toBeHidden();
  await expect(page.getByRole("slider")).toHaveCount(1);
  await reader.expectFilm("throw.flip");
  expect(() => folder.run("play info downloaded.flip --scene")).toThrow(/scene/);
  await reader.drop("throw.csv");
  await expect(page.getByRole("alert")).toContainText("this page only plays films");
  folder.write("damaged.flip", folder.read("throw.flip").subarray(0, 40));
  await reader.drop("damaged.flip");
  await expect(page.getByRole("alert")).toContainText("the film is damaged");
  folder.run("datagen throw.csv text.csv --frames 17");
  await reader.drop("text.csv");
  await expect(reader.timeline).toHaveAttribute("max", "17");
  await reader.expectFilm("text.csv");
});

test.describe("on a phone", () => {
  test.use({
    viewport: { width: 320, height: 640 },
    deviceScaleFactor: 2,
    hasTouch: true,
    isMobile: true,
  });

  test("it fits, a tap selects and a pinch zooms", async ({ reader, folder, page }) => {
    await reader.open(folder.publish("throw", THROW.replace("0.5 m", "0.9 m")));
    await reader.pauseAt(60);
    const ball = await reader.red();
    await page.touchscreen.tap(ball.x, ball.y);
    await expect(reader.value("x")).toHaveText("6 m");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

    const session = await page.context().newCDPSession(page);
    for (const [type, reach] of [
      ["touchStart", 15],
      ["touchMove", 22],
      ["touchMove", 30],
    ] as const) {
      const touchPoints = [-1, 1].map((side) => ({
        id: 1 + side,
        x: ball.x + side * reach,
        y: ball.y,
      }));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(async () => (await reader.red()).area / ball.area).toBeCloseTo(4, 0);
  });
});
