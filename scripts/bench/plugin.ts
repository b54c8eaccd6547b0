/** Measures the built plugin in Chromium, on the stand-in host. */
import { closeBrowser } from "../../tests/support/host/launch.ts";
import { buildBundles } from "../bundle.ts";
import { measureIdleCost, measureLoadTime, measureMemory } from "./plugin/footprint.ts";
import { measurePicker, measurePreview, measureStreaming } from "./plugin/interaction.ts";

export async function runBenchmark(): Promise<void> {
  await buildBundles();
  try {
    for (const measure of [
      measureLoadTime,
      measurePicker,
      measurePreview,
      measureStreaming,
      measureIdleCost,
      measureMemory,
    ])
      await measure();
  } finally {
    await closeBrowser();
  }
}
