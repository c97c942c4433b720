import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Server } from "./programs.js";

const run = promisify(execFile);

const GAME = `
import { Client, type Frame } from "throng-client";
import { HelloSchema } from "throng-client/schema";

const client = new Client({ url: "URL" });
const { enemyKinds } = await client.joined();
let frame: Frame;
while ((frame = client.frame()).enemies.length === 0) await new Promise((go) => setTimeout(go, 10));
console.log(enemyKinds[frame.enemies[0].kind].name, HelloSchema.typeName);
client.close();
`;

test("the packed library installs elsewhere, with its types, and plays", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "throng-package-"));
  t.after(() => rm(folder, { recursive: true }));
  await run("npm", ["pack", "--pack-destination", folder]);
  const [tarball] = await readdir(folder);
  const server = await Server.start(t);
  await writeFile(join(folder, "package.json"), '{ "type": "module" }');
  await writeFile(join(folder, "game.ts"), GAME.replace("URL", server.url));

  const inFolder = { cwd: folder };
  await run("npm", ["install", "--prefer-offline", "--no-audit", `./${tarball}`], inFolder);
  assert.ok(!(await readdir(join(folder, "node_modules"))).includes("pixi.js"));
  const strictly = [
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--skipDefaultLibCheck",
  ];
  await run(resolve("node_modules/.bin/tsc"), [...strictly, "game.ts"], inFolder);
  const { stdout } = await run(process.execPath, ["game.js"], inFolder);
  assert.equal(stdout, "guard throng.v1.Hello\n");
});
