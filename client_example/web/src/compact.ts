// The compact encoding, as docs/protocol.md specifies it.
import type { CompactList, CompactSnapshot } from "./gen/throng/v1/throng_pb.js";

/** Entries in order of id, each STRIDE integers. A list is never changed once it is made. */
export type List = Int32Array;

export const ID = 0;
export const X = 1;
export const Y = 2;
export const HEADING = 3;
export const KIND = 4;
export const STATE = 5;
export const TARGET = 6;
export const HEALTH = 7;
export const STRIDE = 8;

export const UNITS_PER_STEP = 1 / 64;
export const RADIANS_PER_STEP = Math.PI / 128;

/** By the number of the field in a `changes` record. */
const CHANGED: (number | undefined)[] = [undefined, STATE, TARGET, HEALTH];

function fail(field: string, cause: string): never {
  throw new Error(`CompactList.${field} ${cause}`);
}

function records(field: string, bytes: Uint8Array, width: number): DataView {
  if (bytes.length % width !== 0) fail(field, "ends in the middle of a record");
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Where the entry starts whose index is at `at`. */
function indexed(field: string, list: List, view: DataView, at: number): number {
  const entry = view.getUint32(at, true) * STRIDE;
  if (entry >= list.length) fail(field, "has an index past the end of the list");
  return entry;
}

function applyMoves(list: List, moved: Uint8Array, bytes: Uint8Array): void {
  const moves = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  for (let byte = 0; byte < moved.length; byte++) {
    for (let bits = moved[byte]; bits !== 0; bits &= bits - 1, at += 3) {
      const entry = (8 * byte + 31 - Math.clz32(bits & -bits)) * STRIDE;
      if (entry >= list.length) fail("moved", "has a bit past the end of the list");
      if (at + 3 > moves.length) fail("moves", "has fewer records than bits");
      list[entry + X] += moves[at];
      list[entry + Y] += moves[at + 1];
      list[entry + HEADING] = moves[at + 2];
    }
  }
  if (at !== moves.length) fail("moves", "has more records than bits");
}

function applyLeaps(list: List, leaps: DataView): void {
  for (let at = 0; at < leaps.byteLength; at += 9) {
    const entry = indexed("leaps", list, leaps, at);
    list[entry + X] += leaps.getInt16(at + 4, true);
    list[entry + Y] += leaps.getInt16(at + 6, true);
    list[entry + HEADING] = leaps.getInt8(at + 8);
  }
}

function applyChanges(list: List, changes: DataView): void {
  for (let at = 0; at < changes.byteLength; at += 9) {
    const entry = indexed("changes", list, changes, at);
    const field = CHANGED[changes.getUint8(at + 4)];
    if (field !== undefined) list[entry + field] = changes.getUint32(at + 5, true);
  }
}

function removeLeft(list: List, left: DataView): List {
  let kept = 0;
  let next = 0;
  for (let at = 0; at < left.byteLength; at += 4) {
    const entry = indexed("left", list, left, at);
    if (entry < next) fail("left", "has indexes out of order");
    list.copyWithin(kept, next, entry);
    kept += entry - next;
    next = entry + STRIDE;
  }
  if (next === 0) return list;
  return list.copyWithin(kept, next).subarray(0, kept + list.length - next);
}

function mergeEntered(list: List, entered: DataView): List {
  if (entered.byteLength === 0) return list;
  const merged = new Int32Array(list.length + (entered.byteLength / 24) * STRIDE);
  let from = 0;
  let to = 0;
  for (let at = 0, lastId = -1; at < entered.byteLength; at += 24, to += STRIDE) {
    const id = entered.getUint32(at, true);
    if (id <= lastId) fail("entered", "has ids out of order");
    lastId = id;
    while (from < list.length && list[from + ID] >>> 0 < id) {
      for (let field = 0; field < STRIDE; field++) merged[to++] = list[from++];
    }
    if (from < list.length && list[from + ID] >>> 0 === id) {
      fail("entered", "has an id that is already in the list");
    }
    merged[to + ID] = id;
    merged[to + X] = entered.getInt32(at + 4, true);
    merged[to + Y] = entered.getInt32(at + 8, true);
    merged[to + TARGET] = entered.getUint32(at + 12, true);
    merged[to + HEALTH] = entered.getUint32(at + 16, true);
    merged[to + KIND] = entered.getUint16(at + 20, true);
    merged[to + STATE] = entered.getUint8(at + 22);
    merged[to + HEADING] = entered.getInt8(at + 23);
  }
  merged.set(list.subarray(from), to);
  return merged;
}

function edited(before: List, edits: CompactList | undefined): List {
  if (!edits) return before;
  const list = before.slice();
  applyMoves(list, edits.moved, edits.moves);
  applyLeaps(list, records("leaps", edits.leaps, 9));
  applyChanges(list, records("changes", edits.changes, 9));
  const staying = removeLeft(list, records("left", edits.left, 4));
  return mergeEntered(staying, records("entered", edits.entered, 24));
}

/** What one connection has been told so far. */
export class Decoder {
  enemies: List = new Int32Array();
  players: List = new Int32Array();
  readonly names = new Map<number, string>();

  /** Throws if the snapshot is malformed. */
  apply(snapshot: CompactSnapshot): void {
    this.enemies = edited(this.enemies, snapshot.enemies);
    this.players = edited(this.players, snapshot.players);
    for (const id of snapshot.forgottenNames) this.names.delete(id);
    for (const { id, name } of snapshot.names) this.names.set(id, name);
  }
}
