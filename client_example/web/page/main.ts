// Lets PixiJS run under a content security policy that forbids eval.
import "pixi.js/unsafe-eval";
import { isWebGLSupported, WebGLRenderer } from "pixi.js";
import { Client, Role, type Welcome } from "../src/index.js";
import { gameUrl, joinToken, keepSetting, setting } from "./address.js";
import { ROCK } from "./art/masonry.js";
import { Camera } from "./camera.js";
import { byId, setShown } from "./dom.js";
import type { Mode } from "./mode.js";
import { showNotice } from "./notice.js";
import { Play } from "./play.js";
import { Scene } from "./scene.js";
import { Watch } from "./watch.js";

/** Past this, pixels cost more than they show. */
const MAX_RESOLUTION = 2;
/** After a longer gap, as in a hidden tab, animations go on from where they were. */
const MAX_FRAME_SECONDS = 0.25;

function showBreakdown(error: unknown): void {
  showNotice("broken", error instanceof Error ? error.message : String(error));
}

class Game {
  readonly #renderer: WebGLRenderer;
  readonly #url: string;
  readonly #camera = new Camera();
  #client?: Client;
  #visit?: { scene: Scene; mode: Mode; listeners: AbortController };
  /** The server keeps a seat for a player who leaves, which could be the last in the room. */
  #seat?: { name: string; resumeToken: string };
  #lastFrame = 0;

  constructor(renderer: WebGLRenderer, url: string) {
    this.#renderer = renderer;
    this.#url = url;
  }

  /** Leaves the room, if in it, and joins as the address says. */
  join(): void {
    this.#client?.close();
    this.#endVisit();
    const isWatching = setting("mode") === "watch";
    document.body.dataset.mode = isWatching ? "watch" : "play";
    byId("to-play").ariaPressed = `${!isWatching}`;
    byId("to-watch").ariaPressed = `${isWatching}`;

    const name = setting("name");
    const client = (this.#client = new Client({
      url: this.#url,
      role: isWatching ? Role.SPECTATOR : Role.PLAYER,
      name,
      room: setting("room"),
      token: joinToken,
      resumeToken: !isWatching && this.#seat?.name === name ? this.#seat.resumeToken : undefined,
    }));
    showNotice("connecting");
    client.on("status", ({ state, detail }) => showNotice(state, detail));
    client.on("event", (event) => this.#visit?.scene.notice(event, client.self?.position));
    client.on("welcome", (welcome) => {
      if (!isWatching) this.#seat = { name, resumeToken: welcome.resumeToken };
      try {
        this.#beginVisit(client, welcome, isWatching);
      } catch (error) {
        client.close();
        showBreakdown(error);
      }
    });
  }

  resize(): void {
    Object.assign(this.#camera, { width: innerWidth, height: innerHeight });
    this.#renderer.resize(innerWidth, innerHeight, Math.min(devicePixelRatio, MAX_RESOLUTION));
  }

  animate(milliseconds: number): void {
    requestAnimationFrame((next) => this.animate(next));
    const elapsed = Math.min((milliseconds - this.#lastFrame) / 1000, MAX_FRAME_SECONDS);
    this.#lastFrame = milliseconds;
    if (!this.#visit || this.#client?.status.state !== "joined") return;
    const { scene, mode } = this.#visit;
    scene.draw(this.#renderer, this.#camera, mode.update(elapsed), elapsed);
    setShown(byId("paused"), this.#client.paused);
  }

  #beginVisit(client: Client, welcome: Welcome, isWatching: boolean): void {
    const isReturn = this.#visit !== undefined;
    this.#endVisit();
    const scene = new Scene(welcome, client.walls);
    const listeners = new AbortController();
    const { canvas } = this.#renderer;
    const visit = {
      client,
      welcome,
      scene,
      camera: this.#camera,
      canvas,
      signal: listeners.signal,
    };
    const mode = isWatching ? new Watch(visit, isReturn) : new Play(visit);
    this.#visit = { scene, listeners, mode };
  }

  #endVisit(): void {
    this.#visit?.listeners.abort();
    this.#visit?.scene.destroy();
    this.#visit = undefined;
  }
}

async function start(): Promise<void> {
  byId("retry").onclick = () => location.reload();
  if (!isWebGLSupported()) {
    throw new Error(
      "this browser has no WebGL. In a terminal, `throng-client watch` shows the room",
    );
  }
  const renderer = new WebGLRenderer();
  const options = { canvas: byId<HTMLCanvasElement>("stage"), background: ROCK };
  const [url] = await Promise.all([gameUrl(), renderer.init(options)]);
  const game = new Game(renderer, url);

  const change = (key: "mode" | "name", value: string): void => {
    if (setting(key) === value) return;
    keepSetting(key, value);
    game.join();
  };
  const name = byId<HTMLInputElement>("name");
  name.value = setting("name");
  name.onchange = () => {
    name.blur();
    change("name", name.value.trim());
  };
  byId("to-play").onclick = () => change("mode", "");
  byId("to-watch").onclick = () => change("mode", "watch");
  byId("retry").onclick = () => game.join();
  // A clicked button would keep the focus, and Space would press it again instead of dashing.
  addEventListener("pointerup", ({ target }) => (target as Element).closest?.("button")?.blur());
  addEventListener("resize", () => game.resize());
  game.resize();
  game.join();
  game.animate(0);
}

start().catch(showBreakdown);
