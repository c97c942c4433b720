import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { facesOf, length, minus, nearestOn, type Point } from "../src/face.js";
import { BlockerSchema, LevelSchema } from "../src/gen/throng/v1/throng_pb.js";
import { Walls } from "../src/walls.js";
import { seeded } from "./records.js";

const square = (low: number, high: number): { xy: number[]; closed: boolean } => ({
  xy: [low, low, high, low, high, high, low, high],
  closed: true,
});

function wallsOf(...walls: { xy: number[]; closed: boolean }[]): Walls {
  return new Walls(
    create(LevelSchema, { topLeft: { x: -10, y: -10 }, bottomRight: { x: 30, y: 30 }, walls }),
  );
}

const text = ({ x, y }: Point): string => `${x.toFixed(2)} ${y.toFixed(2)}`;

test("a body keeps the part of its step that runs along a wall", () => {
  assert.equal(
    text(wallsOf(square(5, 15)).slide({ x: 4, y: 6 }, { x: 3, y: 3 }, 0.5)),
    "4.50 9.00",
  );
});

test("neither a thin wall nor the bounds can be passed at any speed", () => {
  const walls = wallsOf({ xy: [20, -10, 20, 30], closed: false });
  assert.equal(text(walls.slide({ x: 0, y: 0 }, { x: 1e4, y: 1e4 }, 0.5)), "19.50 29.50");
});

test("a hole in a solid is open ground", () => {
  const walls = wallsOf(square(0, 20), square(5, 15));
  const solid = [-11, -5, 2, 10].map((at) => walls.isSolid({ x: at, y: at }));
  assert.deepEqual(solid, [true, false, true, false]);
});

test("a door stops a ray only while it is shut", () => {
  const walls = wallsOf();
  const shares = [{}, { open: true }, {}, { removed: true }].map((state) => {
    walls.change(create(BlockerSchema, { id: 1, outline: square(5, 6), ...state }));
    return walls.sweep({ x: 0, y: 5.5 }, { x: 10, y: 5.5 });
  });
  assert.deepEqual(shares, [0.5, 1, 0.5, 1]);
  assert.equal(walls.blockers.size, 0);
});

test("a random walk among slanted walls never ends in one", () => {
  const random = seeded(7);
  const outlines = Array.from({ length: 25 }, (_, i) => {
    const [x, y] = [-9 + 8 * (i % 5), -9 + 8 * Math.floor(i / 5)];
    return {
      xy: [0, 1, 2].flatMap(() => [x + 6 * random(), y + 6 * random()]),
      closed: i % 2 === 0,
    };
  });
  const walls = wallsOf(...outlines);
  const faces = outlines.flatMap(facesOf);
  let at = { x: 6, y: 6 };
  let touches = 0;
  for (let steps = 0; steps < 10_000; steps++) {
    at = walls.slide(at, { x: 6 * random() - 3, y: 6 * random() - 3 }, 0.4);
    const gap = Math.min(...faces.map((face) => length(minus(at, nearestOn(face, at)))));
    assert.ok(gap > 0.39 && !walls.isSolid(at), `step ${steps} ended ${gap} from a wall`);
    if (gap < 0.41) touches++;
  }
  assert.ok(touches > 500);
});
