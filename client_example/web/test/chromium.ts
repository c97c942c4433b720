import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { PATIENCE_MILLISECONDS } from "./programs.js";

/** Headless, with WebGL in software, so that it needs no graphics card. */
export function launchChromium(): Promise<Browser> {
  const executablePath =
    process.env.THRONG_CHROMIUM ??
    (process.env.PATH ?? "")
      .split(delimiter)
      .flatMap((folder) =>
        ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
      )
      .find((path) => existsSync(path));
  if (!executablePath)
    throw new Error("chromium is not on PATH: install it, or set THRONG_CHROMIUM");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"],
    timeout: PATIENCE_MILLISECONDS,
  });
}
