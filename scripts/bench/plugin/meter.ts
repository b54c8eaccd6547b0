import type { Page } from "playwright-core";

/** Reads Chromium's performance metrics for `page`. */
export async function createPageMeter(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.evaluate(`{
    window.tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((entry) => entry.duration)))
      .observe({ type: "longtask" });
  }`);

  async function getMetric(name: string): Promise<number> {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find((entry) => entry.name === name)?.value ?? NaN;
  }
  const waitForPaint = () => page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30)))");

  return {
    getMetric,
    collectGarbage: () => session.send("HeapProfiler.collectGarbage"),

    /** Returns the main thread's time for `operation` and its effects, including paint, in milliseconds. */
    async measureBusyMs(operation: () => Promise<unknown>): Promise<number> {
      await waitForPaint();
      const before = await getMetric("TaskDuration");
      await operation();
      await waitForPaint();
      return 1000 * ((await getMetric("TaskDuration")) - before);
    },

    /** Returns the maximum task duration since the previous call. Chromium reports no task under 50 ms, so the minimum is 50. */
    async takeMaxTaskMs(): Promise<number> {
      await waitForPaint();
      return page.evaluate("Math.max(50, ...tasks.splice(0))");
    },
  };
}
