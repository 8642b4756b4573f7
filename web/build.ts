// Joins the page's markup, style and scripts into dist/page.html, which `play` embeds.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

function bundle(entry: string, define: Record<string, string> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [`src/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    target: ["chrome91", "firefox113", "safari16.4"],
    define,
  });
  return outputFiles.map((file) => file.text).join("");
}

const script = bundle("main.ts", {
  WORKER_SOURCE: JSON.stringify(bundle("worker.ts")),
  UNPACKER_SOURCE: JSON.stringify(bundle("unpacker.ts")),
});
const page = readFileSync("src/page.html", "utf8")
  .replace("<!--style-->", () => `<style>${bundle("page.css")}</style>`)
  .replace("<!--script-->", () => `<script>${script}</script>`);
if (!process.argv.includes("--check")) {
  writeFileSync("dist/page.html", page);
} else if (readFileSync("dist/page.html", "utf8") !== page) {
  throw new Error("dist/page.html is out of date: run `npm run build`");
}
