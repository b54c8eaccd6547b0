import { createListenerSet } from "./listeners.ts";

test("an unsubscribed listener is not called", () => {
  const listeners = createListenerSet();
  const calls = [];
  const unsubscribe = listeners.subscribe(() => calls.push("first"));
  listeners.subscribe(() => calls.push("second"));
  listeners.notify();
  unsubscribe();
  listeners.notify();
  expect(calls).toEqual(["first", "second", "second"]);
});

test("a listener added during a notification is first called by the next one", () => {
  const listeners = createListenerSet();
  const calls = [];
  listeners.subscribe(() => listeners.subscribe(() => calls.push("added")));
  listeners.notify();
  expect(calls).toEqual([]);
  listeners.notify();
  expect(calls).toEqual(["added"]);
});

test("a listener removed during a notification is not called by it", () => {
  const listeners = createListenerSet();
  const calls = [];
  listeners.subscribe(() => unsubscribe());
  const unsubscribe = listeners.subscribe(() => calls.push("removed"));
  listeners.notify();
  expect(calls).toEqual([]);
});
