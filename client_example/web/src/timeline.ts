import { Clock } from "./clock.js";
import {
  Decoder,
  HEADING,
  HEALTH,
  ID,
  KIND,
  type List,
  RADIANS_PER_STEP,
  STATE,
  STRIDE,
  TARGET,
  UNITS_PER_STEP,
  X,
  Y,
} from "./compact.js";
import type { Enemy, Frame, Player, Projectile } from "./frame.js";
import type { Event, ProjectileStart, Snapshot } from "./gen/throng/v1/throng_pb.js";

/** Snapshots and events are kept this long, so a client that draws no frames does not grow. */
const HISTORY_SECONDS = 1;
/** Events outlast a slow frame by this much. */
const EVENT_SECONDS = 10;
/** In units a second. Anything faster, over more than MIN_JUMP, was teleported and does not glide. */
const MAX_GLIDE_SPEED = 60;
const MIN_JUMP = 2;

interface Moment {
  tick: number;
  enemies: List;
  players: List;
}

interface Flight {
  start: ProjectileStart;
  startTick: number;
  endTick: number;
}

/** Fills `out` with the entries of `to`, each `share` of the way from where it was in `from`. */
function interpolate(out: Enemy[], from: List, to: List, share: number, jump: number): void {
  const count = to.length / STRIDE;
  while (out.length < count) {
    // NaN makes these fields floating-point from the start, which keeps the loop below fast.
    out.push({
      id: 0,
      x: NaN,
      y: NaN,
      heading: NaN,
      health: 0,
      kind: 0,
      state: 0,
      targetPlayerId: 0,
    });
  }
  out.length = count;
  const jumpSteps = jump / UNITS_PER_STEP;
  const rest = 1 - share;
  for (let i = 0, a = 0, b = 0; i < count; i++, b += STRIDE) {
    const id = to[b + ID] >>> 0;
    while (a < from.length && from[a + ID] >>> 0 < id) a += STRIDE;
    let x = to[b + X];
    let y = to[b + Y];
    let heading = to[b + HEADING];
    if (a < from.length && from[a + ID] === to[b + ID]) {
      const dx = x - from[a + X];
      const dy = y - from[a + Y];
      if (Math.abs(dx) < jumpSteps && Math.abs(dy) < jumpSteps) {
        x -= dx * rest;
        y -= dy * rest;
        // Wrapping to a signed byte turns the shorter way round.
        heading -= (((heading - from[a + HEADING]) << 24) >> 24) * rest;
        if (heading > 128) heading -= 256;
        else if (heading < -128) heading += 256;
      }
    }
    const entry = out[i];
    entry.id = id;
    entry.x = x * UNITS_PER_STEP;
    entry.y = y * UNITS_PER_STEP;
    entry.heading = heading * RADIANS_PER_STEP;
    entry.health = to[b + HEALTH] >>> 0;
    entry.kind = to[b + KIND];
    entry.state = to[b + STATE];
    entry.targetPlayerId = to[b + TARGET] >>> 0;
  }
}

/** One connection's recent snapshots and events, played back smoothly. Times are in seconds. */
export class Timeline {
  /** A paused room's ticks follow no clock, so its newest snapshot is shown as it is. */
  paused = false;
  readonly #tickRate: number;
  readonly #clock: Clock;
  readonly #decoder = new Decoder();
  readonly #moments: Moment[] = [];
  readonly #events: Event[] = [];
  readonly #flights = new Map<number, Flight>();
  readonly #enemies: Enemy[] = [];
  readonly #playerBodies: Enemy[] = [];
  #shownTick = 0;

  constructor(tickRate: number, snapshotRate: number) {
    this.#tickRate = tickRate;
    // Snapshots fall on ticks, so the longest gap between two is a whole number of them.
    this.#clock = new Clock(Math.ceil(tickRate / snapshotRate) / tickRate);
  }

  /** The tick of the last frame, or 0 if none is recent. */
  get shownTick(): number {
    return this.#shownTick >= (this.#moments.at(0)?.tick ?? 0) ? this.#shownTick : 0;
  }

  /** The tick that a snapshot would have if it arrived now. */
  newestTick(now: number): number | undefined {
    const newest = this.#moments.at(-1)?.tick;
    return this.paused || newest === undefined ? newest : this.#clock.newest(now) * this.#tickRate;
  }

  /** A player's health in the newest snapshot. */
  healthOf(playerId: number): number | undefined {
    const { players } = this.#decoder;
    for (let entry = 0; entry < players.length; entry += STRIDE) {
      if (players[entry + ID] === playerId) return players[entry + HEALTH];
    }
    return undefined;
  }

  /** Throws if the snapshot is malformed. */
  addSnapshot({ tick, compact }: Snapshot, now: number): void {
    if (compact) this.#decoder.apply(compact);
    this.#clock.observe(tick / this.#tickRate, now);
    if (this.#moments.at(-1)?.tick === tick) this.#moments.pop();
    this.#moments.push({ tick, enemies: this.#decoder.enemies, players: this.#decoder.players });

    const oldest = tick - HISTORY_SECONDS * this.#tickRate;
    while (this.#moments.length > 2 && this.#moments[1].tick < oldest) this.#moments.shift();
    for (const [id, flight] of this.#flights) if (flight.endTick < oldest) this.#flights.delete(id);
    this.#takeEvents(tick - EVENT_SECONDS * this.#tickRate);
  }

  addEvent(event: Event): void {
    this.#events.push(event);
    const { tick, what } = event;
    if (what.case === "projectileStart") {
      const endTick = tick + what.value.seconds * this.#tickRate;
      this.#flights.set(what.value.id, { start: what.value, startTick: tick, endTick });
    } else if (what.case === "projectileEnd") {
      const flight = this.#flights.get(what.value.id);
      if (flight) flight.endTick = tick;
    }
  }

  frame(now: number): Frame {
    const moments = this.#moments;
    if (moments.length === 0)
      return { tick: 0, enemies: [], players: [], projectiles: [], events: [] };
    const newest = moments[moments.length - 1].tick;
    const wanted = this.paused ? newest : this.#clock.shown(now) * this.#tickRate;
    const tick = Math.min(Math.max(wanted, this.#shownTick, moments[0].tick), newest);
    this.#shownTick = tick;

    while (moments.length > 2 && moments[1].tick < tick) moments.shift();
    const [from, to = from] = moments;
    const ticks = to.tick - from.tick;
    const share = ticks > 0 ? (tick - from.tick) / ticks : 1;
    const jump = Math.max(MIN_JUMP, (MAX_GLIDE_SPEED * ticks) / this.#tickRate);
    interpolate(this.#enemies, from.enemies, to.enemies, share, jump);
    interpolate(this.#playerBodies, from.players, to.players, share, jump);
    return {
      tick,
      enemies: this.#enemies,
      players: this.#playerBodies.map((body) => this.#player(body)),
      projectiles: this.#projectiles(tick),
      events: this.#takeEvents(to.tick),
    };
  }

  #player({ id, x, y, heading, health }: Enemy): Player {
    return { id, x, y, heading, health, name: this.#decoder.names.get(id) ?? "" };
  }

  #projectiles(tick: number): Projectile[] {
    const projectiles: Projectile[] = [];
    for (const [id, { start, startTick, endTick }] of this.#flights) {
      const { position, velocity, radius, owner } = start;
      if (tick < startTick || tick >= endTick || !position || !velocity) continue;
      const seconds = (tick - startTick) / this.#tickRate;
      projectiles.push({
        id,
        x: position.x + velocity.x * seconds,
        y: position.y + velocity.y * seconds,
        heading: Math.atan2(velocity.y, velocity.x),
        radius,
        playerId: owner?.playerId ?? 0,
      });
    }
    return projectiles;
  }

  #takeEvents(lastTick: number): Event[] {
    const later = this.#events.findIndex((event) => event.tick > lastTick);
    return this.#events.splice(0, later < 0 ? this.#events.length : later);
  }
}
