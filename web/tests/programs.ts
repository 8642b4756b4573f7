// The built programs in a scratch folder, and the browser. The tests and the benchmark share them.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import which from "which";

const ROOT = join(import.meta.dirname, "../..");

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
};

/** The names and paths of the scenes in a folder of the project. */
export function scenesIn(folder: string): [string, string][] {
  const files = readdirSync(join(ROOT, folder)).filter((file) => file.endsWith(".csv"));
  return files.map((file) => [file.slice(0, -4), join(ROOT, folder, file)]);
}

export class Folder {
  private readonly root = mkdtempSync(join(tmpdir(), "flipbook-"));

  path(name: string): string {
    return join(this.root, name);
  }

  url(name: string): string {
    return pathToFileURL(this.path(name)).href;
  }

  write(name: string, content: string | Uint8Array): void {
    writeFileSync(this.path(name), content);
  }

  read(name: string): Buffer {
    return readFileSync(this.path(name));
  }

  /** `line` is `datagen` or `play`, and arguments without spaces. Gives its output, or throws. */
  run(line: string): Buffer {
    const [program = "", ...words] = line.split(" ").filter((word) => word);
    const options = { cwd: this.root, maxBuffer: 1 << 30 };
    const ended = spawnSync(join(ROOT, "target/release", program), words, options);
    if (ended.status === 0) return ended.stdout;
    throw new Error(`${line}\n${String(ended.error ?? ended.stdout)}${String(ended.stderr)}`);
  }

  /** Writes `NAME.csv`, `NAME.flip` and `NAME.html`, and gives the page's address. */
  publish(name: string, scene: string | Uint8Array, filmFlags = "", pageFlags = ""): string {
    this.write(`${name}.csv`, scene);
    this.run(`datagen ${name}.csv ${name}.flip ${filmFlags}`);
    this.run(`play export ${name}.flip ${name}.html ${pageFlags}`);
    return this.url(`${name}.html`);
  }

  remove(): void {
    rmSync(this.root, { recursive: true });
  }
}
