import { getBaseName, isMarkdownPath } from "../../../base/paths.ts";
import { isSkillFile } from "../../../filesystem/file-names.ts";
import type { PropertyDefinition } from "../../request.ts";
import { inferType, isEmptyValue } from "./types.ts";

/** The front matter of a skill is its configuration, not properties that a note should get. */
export const isPropertySource = (path: string): boolean => isMarkdownPath(path) && !isSkillFile(getBaseName(path));

/**
 * Returns the properties of `frontMatters`, the most used first, each with the most frequent type of its values. Names
 * that differ only in case are one property, as in Obsidian.
 */
export function summarizeProperties(frontMatters: Iterable<Record<string, unknown>>): PropertyDefinition[] {
  const usages = new Map<string, { name: string; noteCount: number; typeCounts: Map<string, number> }>();
  for (const frontMatter of frontMatters) {
    for (const [name, value] of Object.entries(frontMatter)) {
      const usage = usages.get(name.toLowerCase()) ?? { name, noteCount: 0, typeCounts: new Map<string, number>() };
      usages.set(name.toLowerCase(), usage);
      usage.noteCount++;
      if (isEmptyValue(value) && !Array.isArray(value)) continue;
      const type = inferType(value);
      usage.typeCounts.set(type, (usage.typeCounts.get(type) ?? 0) + 1);
    }
  }
  return [...usages.values()]
    .sort((a, b) => b.noteCount - a.noteCount)
    .map(({ name, typeCounts }) => ({ name, type: [...typeCounts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "text" }));
}
