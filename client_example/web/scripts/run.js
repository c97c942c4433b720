// run.js [--test] FOLDER [NAME...]: compiles the folder's *.test.ts or *.bench.ts files, or those
// named, and runs them. Node 18 cannot run TypeScript itself.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import process from "node:process";
import { buildSync } from "esbuild";

const flags = process.argv.slice(2).filter((word) => word.startsWith("--"));
const [folder, ...names] = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const files = readdirSync(folder)
  .filter((file) => file.endsWith(`.${folder}.ts`))
  .filter((file) => names.length === 0 || names.includes(file.split(".")[0]));
if (files.length === 0) throw new Error(`${folder}/ has nothing to run named ${names.join(", ")}`);

const outdir = `.cache/${folder}`;
rmSync(outdir, { recursive: true, force: true });
buildSync({
  entryPoints: files.map((file) => `${folder}/${file}`),
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  sourcemap: "inline",
  outdir,
  logLevel: "warning",
});

const compiled = files.map((file) => `${outdir}/${file.replace(/ts$/, "js")}`);
const { status } = spawnSync(process.execPath, ["--enable-source-maps", ...flags, ...compiled], {
  stdio: "inherit",
});
process.exit(status ?? 1);
