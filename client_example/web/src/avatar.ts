import type { Outgoing } from "./connection.js";
import { length, minus, moved, normalised, type Point, scaled, ZERO } from "./face.js";
import type { Correction, Event, Welcome } from "./gen/throng/v1/throng_pb.js";
import type { Walls } from "./walls.js";

/** This client's own player. */
export interface Self {
  readonly id: number;
  readonly position: Readonly<Point>;
  readonly heading: number;
  /** 0 while downed. */
  readonly health: number;
  /** Units a second. */
  readonly speed: number;
  readonly dashing: boolean;
}

/** A longer frame is cut to this, so that a stall does not fling the player across the room. */
const MAX_WALK_SECONDS = 0.25;
/** A fifth of what the server takes by default. */
const MAX_MOVES_A_SECOND = 60;
/** The server keeps a dash's distance for about this long. After a longer stall it is forfeit. */
const MAX_DASH_STALL_SECONDS = 0.75;

export function requireFinite(what: string, ...values: number[]): void {
  if (!values.every(Number.isFinite)) throw new RangeError(`${what} is not finite`);
}

/** Moves the player at once, in ways that the server accepts. Times are in seconds. */
export class Avatar implements Self {
  readonly id: number;
  position: Point;
  heading = 0;
  health: number;
  speed: number;
  readonly #welcome: Welcome;
  readonly #walls: Walls;
  readonly #send: (body: Outgoing) => void;
  #sent: { position: Point; heading: number; time: number };
  #sequence = 0;
  #correctionId = 0;
  #dash?: { velocity: Point; until: number; walkedUntil: number };
  #dashReadyAt = -Infinity;
  readonly #weaponReadyAt: number[];

  constructor(welcome: Welcome, walls: Walls, send: (body: Outgoing) => void) {
    this.id = welcome.playerId;
    this.position = { x: welcome.position?.x ?? 0, y: welcome.position?.y ?? 0 };
    this.health = welcome.playerHealth;
    this.speed = welcome.playerSpeed;
    this.#welcome = welcome;
    this.#walls = walls;
    this.#send = send;
    this.#sent = { position: this.position, heading: 0, time: -Infinity };
    this.#weaponReadyAt = welcome.weapons.map(() => -Infinity);
  }

  get dashing(): boolean {
    return this.#dash !== undefined;
  }

  walk(direction: Point, heading: number, elapsed: number, now: number): void {
    if (this.health === 0) return;
    this.heading = heading;
    const seconds = Math.min(Math.max(elapsed, 0), MAX_WALK_SECONDS);
    let step = scaled(direction, (this.speed * seconds) / Math.max(length(direction), 1));
    if (this.#dash) {
      const { velocity, until, walkedUntil } = this.#dash;
      const isStale = now - walkedUntil > MAX_DASH_STALL_SECONDS;
      if (!isStale) step = moved(step, velocity, Math.min(now, until) - walkedUntil);
      this.#dash = now < until && !isStale ? { velocity, until, walkedUntil: now } : undefined;
    }
    // The server judges the straight line between two moves, so a path round a corner is sent in
    // pieces. None is longer than the radius, and so none can cross a wall by itself.
    const radius = this.#welcome.playerRadius;
    const pieces = Math.ceil(length(step) / radius);
    for (let piece = 0; piece < pieces; piece++) {
      const next = this.#walls.slide(this.position, scaled(step, 1 / pieces), radius);
      if (this.#walls.sweep(this.#sent.position, next, radius / 2) < 1) this.flush(now);
      this.position = next;
    }
    this.flushIfDue(now);
  }

  place(position: Point, heading: number, now: number): void {
    if (this.health === 0) return;
    this.position = { x: position.x, y: position.y };
    this.heading = heading;
    this.flush(now);
  }

  dashWait(now: number): number {
    return this.#welcome.dash ? Math.max(this.#dashReadyAt - now, 0) : Infinity;
  }

  dash(direction: Point, now: number): boolean {
    const rules = this.#welcome.dash;
    if (!rules || this.health === 0 || this.dashWait(now) > 0 || length(direction) === 0)
      return false;
    this.flush(now);
    this.#sendMove(now, true);
    const velocity = scaled(normalised(direction), rules.distance / rules.seconds);
    this.#dash = { velocity, until: now + rules.seconds, walkedUntil: now };
    this.#dashReadyAt = now + Math.max(rules.cooldown, rules.seconds);
    return true;
  }

  attackWait(weapon: number, now: number): number {
    return Math.max((this.#weaponReadyAt[weapon] ?? Infinity) - now, 0);
  }

  attack(weapon: number, heading: number, tick: number, now: number): boolean {
    if (this.health === 0 || this.attackWait(weapon, now) > 0) return false;
    this.flush(now);
    this.#send({ case: "attack", value: { weapon, heading, tick } });
    const { weapons, tickRate } = this.#welcome;
    this.#weaponReadyAt[weapon] = now + Math.max(weapons[weapon].cooldown, 1 / tickRate);
    return true;
  }

  obey({ id, position = ZERO }: Pick<Correction, "id"> & { position?: Point }): void {
    this.#correctionId = id;
    this.position = this.#sent.position = { x: position.x, y: position.y };
    this.#dash = undefined;
  }

  notice({ what }: Event): void {
    if (what.case === "hit" && what.value.victim?.playerId === this.id) {
      this.health = what.value.health;
      if (this.health === 0) this.#dash = undefined;
    } else if (what.case === "respawn" && what.value.playerId === this.id) {
      this.health = what.value.health;
    } else if (what.case === "speedChange" && what.value.playerId === this.id) {
      this.speed = what.value.speed;
    }
  }

  flushIfDue(now: number): void {
    const rate = Math.min(this.#welcome.tickRate, MAX_MOVES_A_SECOND);
    // A little early, or frames of exactly half the interval would often wait for a third.
    if (now - this.#sent.time >= 0.9 / rate) this.flush(now);
  }

  flush(now: number): void {
    const hasMoved = length(minus(this.position, this.#sent.position)) > 0;
    if (this.health > 0 && (hasMoved || this.heading !== this.#sent.heading))
      this.#sendMove(now, false);
  }

  #sendMove(time: number, dash: boolean): void {
    const { position, heading } = this;
    const sequence = ++this.#sequence;
    this.#send({
      case: "move",
      value: { sequence, position, heading, correctionId: this.#correctionId, dash },
    });
    this.#sent = { position, heading, time };
  }
}
