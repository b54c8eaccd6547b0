import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createMemoryDirectory } from "../../src/core/filesystem/sandboxed-directory.ts";
import { resolveReferences, type ReferenceResolution } from "../../src/core/skills/references/resolver.ts";
import { parseSkill } from "../../src/core/skills/skill.ts";
import type { NodeHost } from "../../src/hosts/node/host.ts";
import { loadSkillAtPath } from "../../src/hosts/node/skill-sources.ts";
import { formatMs, reportMeasurement } from "./measure.ts";

interface ReferenceLabel {
  readonly skill: string;
  readonly hop1: readonly string[];
  readonly hop2: readonly string[];
}

const getReferenceWarnings = ({ problems }: ReferenceResolution) =>
  problems.filter(({ severity, code }) => severity !== "info" && (code === "missing" || code === "outside"));

/** Compares the references resolved for `dataDirectory/skills` with the labels in `dataDirectory/skill-references.jsonl`. */
export async function checkCorpus(node: NodeHost, dataDirectory: string): Promise<void> {
  const lines = (await readFile(join(dataDirectory, "skill-references.jsonl"), "utf8")).trim().split("\n");
  const labels = lines.map((line) => JSON.parse(line) as ReferenceLabel);
  const counts = { described: 0, hop1: 0, hop2: 0, warned: 0 };
  const start = performance.now();
  for (const label of labels) {
    const loaded = await loadSkillAtPath(node, join(dataDirectory, "skills", label.skill));
    if (!loaded.ok) {
      console.log(`  ${label.skill}: ${loaded.problem.message}`);
      continue;
    }
    if (loaded.value.skill.description !== "") counts.described++;
    const resolution = await resolveReferences(loaded.value.skill, { budget: Infinity });
    if (getReferenceWarnings(resolution).length > 0) counts.warned++;
    const hops = new Map(resolution.references.map(({ path, hop }) => [path, hop]));
    for (const [key, hop] of [
      ["hop1", 1],
      ["hop2", 2],
    ] as const) {
      for (const path of label[key]) {
        if ((hops.get(path) ?? Infinity) <= hop) counts[key]++;
        else console.log(`  ${label.skill}: ${path} is not resolved at hop ${hop}`);
      }
    }
  }
  const elapsedMs = performance.now() - start;

  const countLabels = (key: "hop1" | "hop2") => labels.reduce((sum, label) => sum + label[key].length, 0);
  reportMeasurement("Skills that load with a description", counts.described, `all in ${formatMs(elapsedMs)}`, {
    atLeast: labels.length,
  });
  reportMeasurement("First-hop labels resolved", counts.hop1, "", { atLeast: countLabels("hop1") });
  reportMeasurement("Second-hop labels resolved", counts.hop2, "", { atLeast: countLabels("hop2") });
  reportMeasurement("Skills with a missing or outside warning", counts.warned, `of ${labels.length}`, {
    atMost: Math.floor((labels.length * 27) / 86),
  });

  const input = {
    directory: createMemoryDirectory("brand", {}),
    file: "SKILL.md",
    source: "",
    path: "",
    fallbackName: "brand",
  };
  const broken = await resolveReferences(parseSkill({ ...input, text: "follow BRAND.md" }).skill, { budget: Infinity });
  reportMeasurement('Warnings for "follow BRAND.md" with no such file', getReferenceWarnings(broken).length, "", {
    atLeast: 1,
  });
}
