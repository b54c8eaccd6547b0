import { writeFrontMatter } from "../markdown/front-matter.ts";

/** Renders the SKILL.md of a new skill. The result is a working skill that needs no edits. */
export const renderStarterSkill = (name: string, purpose: string): string =>
  writeFrontMatter(
    { name, description: purpose || "Make the text clearer." },
    `\n${purpose || "Make the text clearer."}\n\n- Keep every fact, name and figure.\n- Keep the writer's voice and language.\n`,
  );
