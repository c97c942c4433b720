import assert from "node:assert/strict";
import { test } from "node:test";
import { Emitter } from "../src/emitter.js";

class Bell extends Emitter<{ ring: [times: number] }> {
  ring(times: number): void {
    this.emit("ring", times);
  }
}

test("a listener that removes itself does not hide the event from the next", () => {
  const bell = new Bell();
  const heard: string[] = [];
  const stop = bell.on("ring", (times) => {
    heard.push(`once ${times}`);
    stop();
  });
  bell.on("ring", (times) => heard.push(`always ${times}`));
  bell.ring(1);
  bell.ring(2);
  assert.deepEqual(heard, ["once 1", "always 1", "always 2"]);
});

test("a listener's error is thrown later, and stops neither the emitter nor the next", (t) => {
  const later: (() => void)[] = [];
  const bell = new Bell();
  let heard = 0;
  bell.on("ring", () => assert.fail("cracked"));
  bell.on("ring", (times) => (heard = times));
  const queue = t.mock.method(globalThis, "queueMicrotask", (task: () => void) => later.push(task));
  bell.ring(3);
  queue.mock.restore();
  assert.equal(heard, 3);
  assert.equal(later.length, 1);
  assert.throws(later[0], /cracked/);
});
