import { jest } from "@jest/globals";
import { createThrottle } from "./timers.ts";

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test("a throttle calls at once, and once more at the end of the interval for any number of triggers", () => {
  const callback = jest.fn();
  const { trigger } = createThrottle(globalThis, 100, callback);
  for (let count = 0; count < 3; count++) trigger();
  expect(callback).toHaveBeenCalledTimes(1);
  jest.advanceTimersByTime(1000);
  expect(callback).toHaveBeenCalledTimes(2);
});
