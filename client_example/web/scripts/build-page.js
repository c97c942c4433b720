// Bundles the page into build/web/ at the repository's root, where the server looks for it.
import { rm } from "node:fs/promises";
import { build } from "esbuild";

const outdir = "../../build/web";

await rm(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["page/index.html", "page/main.ts", "page/style.css", "page/icon.svg"],
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  outdir,
  logLevel: "warning",
});
