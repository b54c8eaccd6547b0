import { createMemoryDirectory } from "../../../src/core/filesystem/sandboxed-directory.ts";
import { resolveReferences } from "../../../src/core/skills/references/resolver.ts";
import { parseSkill } from "../../../src/core/skills/skill.ts";

export const createTestSkill = (text, directory) =>
  parseSkill({ text, directory, file: "SKILL.md", source: "", path: "", fallbackName: "voice" }).skill;

export const summarizeResolution = ({ references, problems, omitted }) => ({
  sent: references.map(({ path, hop }) => (hop === 1 ? path : `${path} (2)`)),
  warnings: problems.filter(({ severity }) => severity !== "info").map(({ code, path }) => `${code} ${path}`),
  infos: problems.filter(({ severity }) => severity === "info").map(({ code, path }) => `${code} ${path}`),
  omitted: omitted.map(({ path, reason }) => `${reason} ${path}`),
});

export async function resolveSkillText(text, files = {}, options = {}) {
  const skill = createTestSkill(
    text,
    createMemoryDirectory("/home/me/.claude/skills/voice", { "SKILL.md": text, ...files }),
  );
  return summarizeResolution(await resolveReferences(skill, { budget: 40_000, ...options }));
}
