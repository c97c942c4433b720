// The page in real Chromium, served by the real server.
import assert from "node:assert/strict";
import { after, before, test, type TestContext } from "node:test";
import type { Browser, Page } from "playwright-core";
import { ControlAction } from "../src/gen/throng/v1/throng_pb.js";
import { type Client, type Player, Role } from "../src/index.js";
import { launchChromium } from "./chromium.js";
import { DIRECTOR_TOKEN, launch, PATIENCE_MILLISECONDS, Server, stop, until } from "./programs.js";

// Small, since every pixel is drawn in software.
const [WIDTH, HEIGHT] = [560, 360];
const DIRECTOR = { role: Role.DIRECTOR, token: DIRECTOR_TOKEN };

let browser: Browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** Opens the page. `faults` collects console errors, exceptions and requests to other places. */
async function open(
  t: TestContext,
  server: Server,
  query = "",
): Promise<{ page: Page; faults: string[] }> {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } });
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const faults: string[] = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on(
    "request",
    (request) => request.url().startsWith(server.page) || faults.push(request.url()),
  );
  // Ten frames a second leave a slow machine time for the server and the test.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => window.setTimeout(() => request(draw), 100);
  });
  await page.goto(server.page + query);
  return { page, faults };
}

async function reads(page: Page, selector: string, pattern: RegExp): Promise<void> {
  await until(`${selector} reads ${pattern}`, async () =>
    pattern.test((await page.textContent(selector)) ?? ""),
  );
}

function seen(
  director: Client,
  name: string,
  holds: (player: Player) => boolean = () => true,
): Promise<Player> {
  return until(`${name} is where ${holds.toString()}`, () =>
    director.frame().players.find((player) => player.name === name && holds(player)),
  );
}

test("Play: joins, kills, slides along a wall uncorrected, is downed, and meets others", async (t) => {
  const server = await Server.start(t);
  const director = await server.join(DIRECTOR);
  const { page, faults } = await open(t, server, "?name=Tester");
  const { id } = await seen(director, "Tester");
  await reads(page, "#health-value", /^100$/);
  await reads(page, "#wave", /^1$/);

  // The first guard stands due east of the start.
  await page.mouse.move(WIDTH - 20, HEIGHT / 2);
  await page.mouse.down();
  await reads(page, "#kills", /^1$/);
  await page.mouse.up();
  await until("one guard is left", () => director.frame().enemies.length === 1);
  await page.keyboard.press("2");
  await reads(page, ".slot.chosen", /bomb/);

  // North is a block whose face is at y = 7, and which ends at x = 18.
  await page.keyboard.down("w");
  await seen(director, "Tester", ({ y }) => Math.abs(y - 7.4) < 0.02);
  await page.keyboard.down("ArrowRight");
  await seen(director, "Tester", ({ x, y }) => x > 29.5 && y < 0.5);
  await page.keyboard.up("w");
  await page.keyboard.up("ArrowRight");
  await page.mouse.move(20, HEIGHT / 2);
  await page.keyboard.press("Space");
  await seen(director, "Tester", ({ x }) => x < 29);
  await reads(page, "#link", / 0 corrections/);

  await director.command({ case: "control", value: { action: ControlAction.PAUSE } });
  await director.command({ case: "damage", value: { playerIds: [id], amount: 1000 } });
  await director.command({ case: "step", value: { ticks: 1 } });
  await page.waitForSelector("#downed");
  await director.command({ case: "control", value: { action: ControlAction.RESUME } });
  await page.waitForSelector("#downed", { state: "hidden" });
  await reads(page, "#health-value", /^100$/);

  await server.join({ name: "<img src=x><b>Bold" });
  const bot = launch("throng-client", ["bot", "--port", `${server.port}`, "--name", "C++ bot"]);
  t.after(() => stop(bot));
  await reads(page, "#names", /C\+\+ bot/);
  await reads(page, "#names", /<img src=x><b>Bold/);
  assert.equal(await page.locator("#names img, #names b").count(), 0);
  assert.deepEqual(faults, []);
});

test("Play: says why it was disconnected, and comes back after a restart", async (t) => {
  const server = await Server.start(t);
  const { page, faults } = await open(t, server, "?name=Tester");
  await page.waitForSelector("#notice", { state: "hidden" });
  await server.stop();
  await reads(page, "#notice-advice", /could not reach/);
  assert.match(await page.innerText("#notice"), /disconnected.*shutting down/is);

  await server.start();
  await page.waitForSelector("#notice", { state: "hidden" });
  const director = await server.join(DIRECTOR);
  await page.keyboard.down("s");
  await seen(director, "Tester", ({ y }) => y > 11);
  // Chromium itself logs each attempt made while the server is down, and no page can prevent it.
  assert.deepEqual(
    faults.filter((fault) => !fault.startsWith(`WebSocket connection to '${server.url}/' failed`)),
    [],
  );
});

test("Watch: plots the room, and tells what a clicked enemy is doing, after a zoom and a pan", async (t) => {
  const server = await Server.start(t);
  const director = await server.join(DIRECTOR);
  const { page, faults } = await open(t, server);
  await page.click("#to-watch");
  await reads(page, "#enemies-now", /^2$/);
  await reads(page, "#tick-now", /\d ms/);
  await reads(page, "#bandwidth-now", /\d kB\/s/);
  await reads(page, "#legend", /Idle2/);

  // The 30 by 20 level is fitted beside the panel, and the first guard is at (21, 10).
  const beside = await page.evaluate(() => document.getElementById("panel")?.offsetLeft ?? 0);
  const [x, y] = [beside / 2 + (6 * 0.94 * beside) / 30, HEIGHT / 2];
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -400);
  await page.mouse.down();
  await page.mouse.move(x - 100, y + 60);
  await page.mouse.up();
  assert.ok(await page.isHidden("#inspector"));
  await page.mouse.click(x - 100, y + 60);
  await reads(page, "#enemy-title", /^guard #1$/);
  await reads(page, "#enemy-state", /^Idle/);
  await reads(page, "#enemy-sight", /^3 units, 90°$/);

  const bait = await server.join({ name: "Bait" });
  bait.attack(0, 0);
  const where = { who: { playerId: bait.self?.id }, position: { x: 23, y: 10 } };
  await reads(page, "#enemy-health", /^50 \/ 100$/);
  await director.command({ case: "teleport", value: where });
  await reads(page, "#enemy-target", /^Bait$/);
  await director.command({ case: "damage", value: { enemyIds: [1], amount: 100 } });
  await reads(page, "#enemy-state", /^Dead$/);
  assert.deepEqual(faults, []);
});

test("a player who looks at Watch comes back to its own seat in a full room", async (t) => {
  const server = await Server.start(t, { THRONG_MAX_PLAYERS: "1", THRONG_GRACE_SECONDS: "600" });
  const director = await server.join(DIRECTOR);
  const { page, faults } = await open(t, server, "?name=Tester");
  const { id } = await seen(director, "Tester");
  await reads(page, "#health-value", /^100$/);
  await page.click("#to-watch");
  await until("the player has gone", () => director.frame().players.length === 0);
  await page.click("#to-play");
  assert.equal((await seen(director, "Tester")).id, id);
  assert.deepEqual(faults, []);
});

test("says why it was refused", async (t) => {
  const server = await Server.start(t, {
    THRONG_JOIN_SECRET: "a secret that is long enough for HS256",
  });
  const { page, faults } = await open(t, server);
  await reads(page, "#notice-title", /^Refused$/);
  await reads(page, "#notice-detail", /token/);
  assert.ok(await page.isVisible("#retry"));
  assert.deepEqual(faults, []);
});
