import type { CheckRequest } from "../../src/core/checks/check-input.ts";
import { runChecks } from "../../src/core/checks/check.ts";
import { REWRITE_CHECKS } from "../../src/core/checks/rewrite-checks.ts";
import { diffWords } from "../../src/core/diff/diff.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";

/** What the built-in skills of these names declare. */
export const SKILL_CHANGES = {
  proofread: [],
  tighten: ["wording"],
  "change-tone": ["wording", "tone"],
  translate: ["wording", "language"],
  summarize: ["wording", "structure", "shorter"],
  expand: ["wording", "structure", "longer"],
  "make-list": ["wording", "structure"],
} as const;

/** Checks `reply` as the result of `skill`. The passage is the part of `note` between ⟦ and ⟧, or all of it. */
export function checkReply(
  skill: keyof typeof SKILL_CHANGES,
  note: string,
  reply: string,
  options: Partial<CheckRequest> = {},
) {
  const text = note.replace(/[⟦⟧]/g, "");
  const [from, to] = note.includes("⟦") ? [note.indexOf("⟦"), note.indexOf("⟧") - 1] : [0, text.length];
  const { passage } = selectPassage(text, from, to);
  const changes = diffWords(passage.text, reply);
  return runChecks(REWRITE_CHECKS, { passage, changes, expectedChanges: SKILL_CHANGES[skill], ...options });
}

export const listFindingCodes = (...args: Parameters<typeof checkReply>) =>
  checkReply(...args)
    .map(({ code }) => code)
    .join(" ");
