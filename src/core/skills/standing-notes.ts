import { removeMarkdownExtension } from "../base/paths.ts";
import type { SkillSettings } from "./settings.ts";

/** Updates the standing notes after the note at `oldPath` has moved. Returns null if no skill has that note. */
export function renameStandingNote(settings: SkillSettings, oldPath: string, newPath: string): SkillSettings | null {
  const [oldTarget, newTarget] = [removeMarkdownExtension(oldPath), removeMarkdownExtension(newPath)];
  const isRenamed = (link: string) => oldTarget !== oldPath && (link === oldTarget || link.startsWith(`${oldTarget}#`));
  if (!settings.preferences.some(({ sources }) => sources.some(isRenamed))) return null;
  const preferences = settings.preferences.map((preference) => ({
    ...preference,
    sources: preference.sources.map((link) => (isRenamed(link) ? newTarget + link.slice(oldTarget.length) : link)),
  }));
  return { ...settings, preferences };
}
