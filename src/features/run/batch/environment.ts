import { listMenuSkills } from "../../../core/skills/catalog.ts";
import type { Skill } from "../../../core/skills/skill.ts";
import { loadRecentSkills } from "../../../hosts/obsidian/recent-skills.ts";
import type { RunControllerDependencies } from "../controller.ts";
import type { RunEnvironment } from "../create-run.ts";
import { classifySkills, orderSkills } from "../picker/skill-order.ts";
import type { JobEnvironment } from "./job.ts";

export function createJobEnvironment(
  environment: RunEnvironment,
  dependencies: RunControllerDependencies,
): JobEnvironment {
  const { app, store, catalog } = dependencies;
  const sendsPassage = (skill: Skill) => dependencies.getSkillHandler(skill) === null;
  return {
    ...environment,
    sendsPassage,
    async listSkills() {
      const settings = store.get().skills;
      const skills = listMenuSkills((await catalog.list()).skills, settings).filter(sendsPassage);
      await classifySkills(skills, new AbortController().signal);
      const recentNames = loadRecentSkills(app).names;
      return orderSkills(skills, { settings, recentNames, sendsPassage }).map(({ skill }) => skill);
    },
  };
}
