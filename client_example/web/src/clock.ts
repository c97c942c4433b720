// Times here are in seconds.

/** The weight of one snapshot in the running means: about a second's memory at the usual rate. */
const GAIN = 0.06;
/** Past this error the clock jumps instead of gliding, as after a pause or a stall. */
const MAX_ERROR = 0.5;
/** Playback runs at most this much faster or slower than real time, which the eye does not see. */
const MAX_SLEW = 0.1;
/** Keeps the delay inside the server's default `max_rewind`, however rough the link. */
const MAX_JITTER_MARGIN = 0.15;
const MIN_JITTER_MARGIN = 0.01;

/**
 * Chooses the moment of the room to show. It trails the snapshots by one interval plus the jitter
 * measured, so that there is nearly always a later snapshot to move toward.
 */
export class Clock {
  readonly #interval: number;
  /** The room's time less ours, when a snapshot arrives. */
  #offset = NaN;
  #jitter = 0;
  #shownOffset = NaN;
  #lastAsked = 0;

  constructor(snapshotInterval: number) {
    this.#interval = snapshotInterval;
  }

  observe(roomTime: number, now: number): void {
    const error = roomTime - now - this.#offset;
    if (Math.abs(error) <= MAX_ERROR) {
      this.#offset += GAIN * error;
      this.#jitter += GAIN * (Math.abs(error) - this.#jitter);
    } else {
      this.#offset = roomTime - now;
    }
  }

  /** The room's time in a snapshot that would arrive now. NaN before the first. */
  newest(now: number): number {
    return now + this.#offset;
  }

  /** The room's time to show now. NaN before the first snapshot. */
  shown(now: number): number {
    const margin = Math.min(MIN_JITTER_MARGIN + 3 * this.#jitter, MAX_JITTER_MARGIN);
    const wanted = this.#offset - this.#interval - margin;
    const error = wanted - this.#shownOffset;
    const most = MAX_SLEW * Math.max(now - this.#lastAsked, 0);
    this.#shownOffset =
      Math.abs(error) <= MAX_ERROR
        ? this.#shownOffset + Math.min(Math.max(error, -most), most)
        : wanted;
    this.#lastAsked = now;
    return now + this.#shownOffset;
  }
}
