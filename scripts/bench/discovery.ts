import { resolveCapability } from "../../src/core/discovery/capability-resolver.ts";
import { serializeInventory } from "../../src/core/discovery/inventory-storage.ts";
import type { Inventory } from "../../src/core/discovery/inventory.ts";
import { formatPluginSkillFile } from "../../src/core/discovery/plugin-skill.ts";
import {
  HELD_OUT_REQUESTS,
  TUNING_REQUESTS,
  type LabelledRequest,
} from "../../tests/support/discovery/labelled-requests.ts";
import { createRegistry } from "../../tests/support/discovery/sample-plugins.ts";
import {
  createFileAdapter,
  createInventory,
  createManyPlugins,
  createTrackerFixture,
} from "../../tests/support/discovery/tracker-fixture.ts";
import { createBenchmarkDirectory, formatMs, measureMedianMs, reportMeasurement } from "./measure.ts";

type PluginResolver = (inventory: Inventory, request: string) => string | undefined;

const resolveByRank: PluginResolver = (inventory, request) => resolveCapability(inventory, request).candidates[0]?.id;

/** The baseline: the first plugin whose manifest contains any word of the request. */
const resolveByFirstSubstring: PluginResolver = ({ plugins }, request) => {
  const words = request.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  return plugins.find(({ id, name, description }) =>
    words.some((word) => `${id} ${name} ${description}`.toLowerCase().includes(word)),
  )?.id;
};

function measureAccuracy(label: string, requests: readonly LabelledRequest[]): void {
  const inventory = createInventory();
  const countCorrect = (resolve: PluginResolver, subset = requests) =>
    subset.filter(([request, ...labels]) => {
      const answer = resolve(inventory, request);
      return answer === undefined ? labels.length === 0 : labels.includes(answer);
    }).length;
  const unanswerable = requests.filter((labelled) => labelled.length === 1);
  const detail = `${countCorrect(resolveByRank)} of ${requests.length}, ${countCorrect(resolveByRank, unanswerable)} of the ${unanswerable.length} with no matching plugin; first substring ${countCorrect(resolveByFirstSubstring)}`;
  reportMeasurement(`Right first answers, ${label}, %`, (100 * countCorrect(resolveByRank)) / requests.length, detail, {
    atLeast: 90,
  });
}

async function measureSpeed(root: string, pluginCount: number): Promise<void> {
  const registry = createRegistry(createManyPlugins(pluginCount));
  const app = createTrackerFixture(root, registry);
  const inventory = await app.pollInventory();

  const cachedMs = await measureMedianMs(() => createTrackerFixture(root, registry).pollInventory(), 9);
  const rewriteMs = await measureMedianMs(async () => {
    const files = createFileAdapter(root);
    const scanned = createInventory(registry);
    await files.write(".obsidian-agent/vault-dna.json", serializeInventory(scanned, "0.1.0", new Date()));
    for (const entry of scanned.plugins) {
      if (entry.skillFile)
        await files.write(`.obsidian-agent/plugin-skills/${entry.skillFile}`, formatPluginSkillFile(entry));
    }
  }, 9);
  const detail = `${formatMs(cachedMs)} against ${formatMs(rewriteMs)}`;
  reportMeasurement(
    `${pluginCount} plugins: a start, times faster than rewriting every file`,
    rewriteMs / cachedMs,
    detail,
    { atLeast: 2 },
  );

  app.io.length = 0;
  const pollMs = await measureMedianMs(app.pollInventory, 101);
  reportMeasurement(
    `${pluginCount} plugins: file calls in 101 polls with no change`,
    app.io.length,
    `${formatMs(pollMs)} each`,
    { atMost: 0 },
  );
  const resolveAllMs = await measureMedianMs(() =>
    HELD_OUT_REQUESTS.forEach(([request]) => resolveCapability(inventory, request)),
  );
  reportMeasurement(
    `${pluginCount} plugins: one answer of the resolver, ms`,
    resolveAllMs / HELD_OUT_REQUESTS.length,
    "",
  );
}

export async function runBenchmark(): Promise<void> {
  measureAccuracy("requests used for tuning", TUNING_REQUESTS);
  measureAccuracy("held-out requests", HELD_OUT_REQUESTS);
  for (const pluginCount of [30, 200]) {
    await using root = await createBenchmarkDirectory();
    await measureSpeed(root.path, pluginCount);
  }
}
