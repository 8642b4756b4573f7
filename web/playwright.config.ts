import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/programs";

export default defineConfig({
  testDir: "tests",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  use: { launchOptions, viewport: { width: 1280, height: 720 } },
});
