import type { MessageInitShape } from "@bufbuild/protobuf";
import { Avatar, requireFinite, type Self } from "./avatar.js";
import { Connection, messageOf, seconds, type Status } from "./connection.js";
import { Emitter } from "./emitter.js";
import type { Point } from "./face.js";
import type { Frame } from "./frame.js";
import {
  type CommandResult,
  type CommandSchema,
  type Correction,
  Encoding,
  type Event,
  type GameData,
  type HelloSchema,
  Role,
  type RoomStats,
  type ServerMessage,
  type Snapshot,
  type Welcome,
} from "./gen/throng/v1/throng_pb.js";
import { Timeline } from "./timeline.js";
import { Walls } from "./walls.js";

export interface ClientOptions {
  /** The game port, such as `ws://127.0.0.1:7777`. */
  url: string;
  name?: string;
  room?: string;
  /** A player by default. */
  role?: Role;
  /** A function is asked before each attempt to join, and so can renew an expired token. */
  token?: string | (() => string | Promise<string>);
  /** From an earlier client's Welcome, to take up its player within the grace period. */
  resumeToken?: string;
  /** Bytes a second. By default the server decides. */
  byteBudget?: number;
  /** Whether to try again after a failed attempt or a drop. True by default. */
  reconnect?: boolean;
}

export interface ClientEvents {
  status: [status: Status];
  /** At every join. Unless `resumed` is set, forget every id: it may be a new room. */
  welcome: [welcome: Welcome];
  /** As soon as it arrives, which is a little before a frame shows it. */
  event: [event: Event];
  /** The client has already obeyed it. */
  correction: [correction: Correction];
  /** For spectators and directors, about once a second. */
  stats: [stats: RoomStats];
  data: [data: GameData];
}

export type Action = NonNullable<MessageInitShape<typeof CommandSchema>["action"]>;

const PROTOCOL_VERSION = 1;

/** One player's, spectator's or director's place in a room. It starts to connect when it is made. */
export class Client extends Emitter<ClientEvents> {
  readonly #options: ClientOptions;
  readonly #connection: Connection;
  readonly #commands = new Map<number, (outcome: CommandResult | Error) => void>();
  #lastCommandId = 0;
  #welcome?: Welcome;
  #walls = new Walls(undefined);
  #timeline = new Timeline(1, 1);
  #avatar?: Avatar;
  #view?: { centre: Point; radius: number };

  constructor(options: ClientOptions) {
    super();
    this.#options = { ...options };
    this.#connection = new Connection(options.url, options.reconnect ?? true, {
      hello: () => this.#hello(),
      receive: (body) => this.#receive(body),
      statusChanged: (status) => {
        for (const settle of this.#commands.values())
          settle(new Error("the connection ended before the answer"));
        this.#commands.clear();
        this.emit("status", status);
      },
    });
  }

  get status(): Status {
    return this.#connection.status;
  }

  /** The latest Welcome: the level, the kinds, the weapons and the rates. */
  get welcome(): Welcome | undefined {
    return this.#welcome;
  }

  /** The walls and doors as they now are. Each Welcome replaces this object. */
  get walls(): Walls {
    return this.#walls;
  }

  /** Undefined until joined, and for spectators and directors. */
  get self(): Self | undefined {
    return this.#avatar;
  }

  get paused(): boolean {
    return this.#timeline.paused;
  }

  /** In seconds: the least of the last few pings. */
  get roundTrip(): number {
    return this.#connection.roundTrip;
  }

  /** Since this client was made. */
  get bytesReceived(): number {
    return this.#connection.bytesReceived;
  }

  /** An estimate of the tick that the room is on at this instant. */
  get serverTick(): number {
    const { tick = 0, tickRate = 0 } = this.#welcome ?? {};
    const inFlight = this.paused ? 0 : (this.roundTrip / 2) * tickRate;
    return (this.#timeline.newestTick(seconds()) ?? tick) + inFlight;
  }

  /** Resolves once joined. Rejects, with the cause, if the client is refused or closed first. */
  joined(): Promise<Welcome> {
    return new Promise((resolve, reject) => {
      const check = ({ state, detail }: Status): void => {
        if (state === "connecting" || state === "reconnecting") return;
        stop();
        if (state === "joined" && this.#welcome) resolve(this.#welcome);
        else reject(new Error(detail ? `${state}: ${detail}` : state));
      };
      const stop = this.on("status", check);
      check(this.status);
    });
  }

  /** The room as it should be drawn now. Call it once for each frame. */
  frame(): Frame {
    const frame = this.#timeline.frame(seconds());
    if (!this.#avatar) return frame;
    const { id, position, heading, health } = this.#avatar;
    const name = frame.players.find((player) => player.id === id)?.name ?? this.#options.name ?? "";
    const others = frame.players.filter((player) => player.id !== id);
    return { ...frame, players: [...others, { id, ...position, heading, health, name }] };
  }

  /**
   * Walks for `elapsed` seconds, sliding along walls. A direction of length 1 or more is full
   * speed. Call it once for each frame, even when standing, since it also carries out a dash.
   */
  walk(direction: Point, heading: number, elapsed: number): void {
    requireFinite("walk's direction, heading or time", direction.x, direction.y, heading, elapsed);
    if (!this.paused) this.#acting()?.walk(direction, heading, elapsed, seconds());
  }

  /** Sends this position as it is, for a game that has physics of its own. */
  move(position: Point, heading: number): void {
    requireFinite("move's position or heading", position.x, position.y, heading);
    this.#acting()?.place(position, heading, seconds());
  }

  /** Starts a dash. False if the player cannot dash now. */
  dash(direction: Point): boolean {
    requireFinite("dash's direction", direction.x, direction.y);
    return !this.paused && (this.#acting()?.dash(direction, seconds()) ?? false);
  }

  /** Seconds until the next dash is ready. Infinity where there is none. */
  dashWait(): number {
    return this.#avatar?.dashWait(seconds()) ?? Infinity;
  }

  /** Uses one of `Welcome.weapons` on what the last frame showed. False if it cannot be used now. */
  attack(weapon: number, heading: number): boolean {
    requireFinite("attack's heading", heading);
    const tick = Math.round(this.#timeline.shownTick);
    return this.#acting()?.attack(weapon, heading, tick, seconds()) ?? false;
  }

  /** Seconds until this weapon is ready. Infinity for an unknown one. */
  attackWait(weapon: number): number {
    return this.#avatar?.attackWait(weapon, seconds()) ?? Infinity;
  }

  /** Narrows a spectator's or director's view, across reconnections. A radius of 0 undoes it. */
  setView({ x, y }: Point, radius: number): void {
    requireFinite("the view's centre or radius", x, y, radius);
    this.#view = { centre: { x, y }, radius };
    this.#connection.send({ case: "setView", value: this.#view });
  }

  /** Sends bytes to the room's directors. They are dropped unless joined. */
  sendData(data: Uint8Array): void {
    this.#connection.send({ case: "gameData", value: { data } });
  }

  /** Runs a director's command. Rejects with the server's reason, or if the connection ends. */
  command(action: Action): Promise<CommandResult> {
    return new Promise((resolve, reject) => {
      if (this.status.state !== "joined") throw new Error("the client has not joined");
      const id = ++this.#lastCommandId;
      this.#connection.send({ case: "command", value: { id, action } });
      this.#commands.set(id, (outcome) =>
        outcome instanceof Error ? reject(outcome) : resolve(outcome),
      );
    });
  }

  /** Leaves for good, and stops every timer. */
  close(): void {
    this.#avatar?.flush(seconds());
    this.#connection.close();
  }

  #acting(): Avatar | undefined {
    return this.status.state === "joined" ? this.#avatar : undefined;
  }

  async #hello(): Promise<MessageInitShape<typeof HelloSchema>> {
    const { name, room, role = Role.PLAYER, token, resumeToken, byteBudget } = this.#options;
    return {
      protocolVersion: PROTOCOL_VERSION,
      encoding: Encoding.COMPACT,
      name,
      room,
      role,
      byteBudget,
      token: typeof token === "function" ? await token() : token,
      resumeToken: this.#welcome?.resumeToken ?? resumeToken,
    };
  }

  #receive(body: ServerMessage["body"]): void {
    switch (body.case) {
      case "welcome":
        return this.#join(body.value);
      case "snapshot":
        return this.#see(body.value);
      case "events":
        return body.value.events.forEach((event) => this.#notice(event));
      case "correction":
        this.#avatar?.obey(body.value);
        return this.emit("correction", body.value);
      case "gameData":
        return this.emit("data", body.value);
      case "commandResult": {
        const { id, error } = body.value;
        this.#commands.get(id)?.(error ? new Error(error) : body.value);
        this.#commands.delete(id);
      }
    }
  }

  #join(welcome: Welcome): void {
    this.#welcome = welcome;
    this.#walls = new Walls(welcome.level, welcome.blockers);
    this.#timeline = new Timeline(welcome.tickRate, welcome.snapshotRate);
    this.#timeline.paused = welcome.paused;
    this.#avatar =
      welcome.playerId > 0
        ? new Avatar(welcome, this.#walls, (body) => this.#connection.send(body))
        : undefined;
    if (this.#view) this.#connection.send({ case: "setView", value: this.#view });
    this.emit("welcome", welcome);
  }

  #see(snapshot: Snapshot): void {
    try {
      this.#timeline.addSnapshot(snapshot, seconds());
    } catch (error) {
      return this.#connection.close(`the server sent a malformed snapshot: ${messageOf(error)}`);
    }
    if (this.#avatar) {
      // A director's Heal has no event.
      this.#avatar.health = this.#timeline.healthOf(this.#avatar.id) ?? this.#avatar.health;
      this.#avatar.flushIfDue(seconds());
    }
    if (snapshot.stats) this.emit("stats", snapshot.stats);
  }

  #notice(event: Event): void {
    const { what } = event;
    if (what.case === undefined) return;
    if (what.case === "blocker") this.#walls.change(what.value);
    if (what.case === "roomChange") this.#timeline.paused = what.value.paused;
    this.#timeline.addEvent(event);
    this.#avatar?.notice(event);
    this.emit("event", event);
  }
}
