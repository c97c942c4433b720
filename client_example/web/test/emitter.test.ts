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
