import type { App } from "obsidian";
import * as z from "zod/mini";

const STORAGE_KEY = "skill-runner-recent";
const MAX_RECENT_SKILLS = 20;

const recentSkillsSchema = z.object({
  names: z.array(z.string()),
  last: z.nullable(
    z.object({
      skill: z.nullable(z.string()),
      instruction: z.string(),
      /** The sources that the user typed. `instruction` is not searched for links, because it can quote a model. */
      links: z._default(z.array(z.string()), []),
    }),
  ),
});

/** Uses local storage, so that running a skill writes nothing to the vault. */
export function loadRecentSkills(app: App): z.infer<typeof recentSkillsSchema> {
  return recentSkillsSchema.safeParse(app.loadLocalStorage(STORAGE_KEY)).data ?? { names: [], last: null };
}

export function recordSkillUse(app: App, skill: string | null, instruction: string, links: readonly string[]): void {
  const { names } = loadRecentSkills(app);
  const updatedNames =
    skill === null ? names : [skill, ...names.filter((name) => name !== skill)].slice(0, MAX_RECENT_SKILLS);
  app.saveLocalStorage(STORAGE_KEY, { names: updatedNames, last: { skill, instruction, links } });
}
