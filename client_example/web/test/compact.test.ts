import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fromBinary } from "@bufbuild/protobuf";
import {
  Decoder,
  HEADING,
  HEALTH,
  ID,
  KIND,
  type List,
  STATE,
  STRIDE,
  TARGET,
  X,
  Y,
} from "../src/compact.js";
import { CompactSnapshotSchema } from "../src/gen/throng/v1/throng_pb.js";

interface Step {
  snapshot: string;
  malformed?: boolean;
  enemies: number[][];
  players: number[][];
  names: Record<string, string>;
}

// The C++ decoder's tests read the same file.
const { cases } = JSON.parse(readFileSync("../../tests/vectors/compact.json", "utf8")) as {
  cases: { name: string; steps: Step[] }[];
};
assert.ok(cases.length > 0);

function rows(list: List): number[][] {
  return Array.from({ length: list.length / STRIDE }, (_, index) => {
    const e = list.subarray(index * STRIDE);
    return [
      e[ID] >>> 0,
      e[X],
      e[Y],
      e[TARGET] >>> 0,
      e[HEALTH] >>> 0,
      e[KIND],
      e[STATE],
      e[HEADING],
    ];
  });
}

for (const { name, steps } of cases) {
  test(`compact vector: ${name}`, () => {
    const decoder = new Decoder();
    for (const step of steps) {
      const snapshot = fromBinary(CompactSnapshotSchema, Buffer.from(step.snapshot, "hex"));
      if (step.malformed) return assert.throws(() => decoder.apply(snapshot), /CompactList\.\w+ /);
      decoder.apply(snapshot);
      assert.deepEqual(rows(decoder.enemies), step.enemies);
      assert.deepEqual(rows(decoder.players), step.players);
      assert.deepEqual(Object.fromEntries(decoder.names), step.names);
    }
  });
}
