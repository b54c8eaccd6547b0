import { getSkillPreference, type SkillSettings } from "./settings.ts";

/** One term on each line. Blank lines and repetitions are left out. */
export const parseTermList = (text: string): string[] => [
  ...new Set(text.split("\n").flatMap((line) => line.trim() || [])),
];

/** The vault's terms, then those of the skill `skillName`. */
export const getProtectedTerms = (settings: SkillSettings, skillName?: string | null): string[] => [
  ...new Set([...settings.terms, ...(skillName ? getSkillPreference(settings, skillName).terms : [])]),
];
