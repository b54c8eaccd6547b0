import { setImmediate } from "node:timers/promises";
import { createTaskQueue } from "./task-queue.ts";

test("a task starts only after the previous one has settled", async () => {
  const queue = createTaskQueue();
  const first = Promise.withResolvers();
  const events = [];
  queue.enqueue(() => first.promise.then(() => events.push("first ended")));
  queue.enqueue(() => events.push("second started"));
  await setImmediate();
  first.resolve();
  await queue.waitUntilIdle();
  expect(events).toEqual(["first ended", "second started"]);
});

test("a rejection reaches its own caller only", async () => {
  const queue = createTaskQueue();
  const failing = queue.enqueue(() => Promise.reject(new Error("Disk full")));
  const following = queue.enqueue(() => "saved");
  await expect(failing).rejects.toThrow("Disk full");
  await expect(following).resolves.toBe("saved");
});
