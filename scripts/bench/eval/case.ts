/** A passage, the skill and instruction to run on it, and the content that a result must preserve. The passages are model-written. */
export interface EvalCase {
  readonly skill: string;
  readonly instruction: string;
  readonly text: string;
  /** A string must occur verbatim. A pattern accepts other spellings of a number. An ordinary word detects a change of language. */
  readonly keep: readonly (string | RegExp)[];
}

/** `task` is a skill name, optionally followed by a colon and an instruction. */
export function createCase(task: string, text: string, ...keep: EvalCase["keep"]): EvalCase {
  const [skill = "", instruction = ""] = task.split(": ");
  return { skill, instruction, text, keep };
}

/** Skills that are not built in, mapped to their paths under `DATA_DIR/skills`. */
export const PUBLIC_SKILLS: Readonly<Record<string, string>> = {
  "stop-slop": "hardikpandya+stop-slop/stop-slop",
  "writing-clearly": "obra+the-elements-of-style/writing-clearly-and-concisely",
  "llm-writing": "haowjy+creative-writing-skills/llm-writing",
};
