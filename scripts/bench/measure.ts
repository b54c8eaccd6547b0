import { mkdtempDisposable, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { styleText } from "node:util";

/** Creates a directory that is deleted on disposal. Its `path` contains no symbolic link. */
export const createBenchmarkDirectory = async () =>
  mkdtempDisposable(join(await realpath(tmpdir()), "skill-runner-bench-"));

export function computeMedian(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[sorted.length >> 1] ?? NaN;
}

/** Returns the median wall time of `roundCount` calls of `operation`, in milliseconds. */
export async function measureMedianMs(operation: () => unknown, roundCount = 5): Promise<number> {
  const durations: number[] = [];
  for (let round = 0; round < roundCount; round++) {
    const start = performance.now();
    await operation();
    durations.push(performance.now() - start);
  }
  return computeMedian(durations);
}

const formatNumber = (value: number) =>
  Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));

export const formatMs = (value: number): string => `${formatNumber(value)} ms`;

/** Prints `value`, the figures in `detail` that it derives from, and whether it meets `target`, if given. */
export function reportMeasurement(
  label: string,
  value: number,
  detail: string,
  target?: { atLeast: number } | { atMost: number },
) {
  let verdict = "";
  if (target) {
    const isMet = "atLeast" in target ? value >= target.atLeast : value <= target.atMost;
    const bound = "atLeast" in target ? `at least ${target.atLeast}` : `at most ${target.atMost}`;
    verdict = `  [${bound}: ${isMet ? "met" : styleText("red", "MISSED")}]`;
  }
  console.log(`${label}: ${formatNumber(value)}${detail && ` (${detail})`}${verdict}`);
}
