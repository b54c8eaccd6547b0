import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { needsAgent } from "../../src/core/skills/output/needs-agent.ts";
import { getOutputKind } from "../../src/core/skills/settings.ts";
import type { NodeHost } from "../../src/hosts/node/host.ts";
import { loadSkillAtPath } from "../../src/hosts/node/skill-sources.ts";
import { formatMs, reportMeasurement } from "./measure.ts";

interface OutputLabel {
  readonly dir: string;
  /** Output kinds or "agent". Each is a correct answer. */
  readonly accept: readonly string[];
}

interface LabelledGuess extends OutputLabel {
  readonly kind: string;
  readonly needsAgent: boolean;
}

function reportShare(
  label: string,
  guesses: readonly LabelledGuess[],
  isCounted: (guess: LabelledGuess) => boolean,
  target?: { atLeast: number } | { atMost: number },
): void {
  const count = guesses.filter(isCounted).length;
  reportMeasurement(`${label}, in percent`, (100 * count) / guesses.length, `${count} of ${guesses.length}`, target);
  for (const guess of guesses.filter((each) => isCounted(each) === Boolean(target && "atMost" in target)))
    console.log(`  ${guess.dir}: ${guess.kind}, expected ${guess.accept.join(" or ")}`);
}

/** Compares the guesses for `dataDirectory/skills` with the labels in `dataDirectory/skill-outputs.jsonl`. */
export async function checkOutputGuesses(node: NodeHost, dataDirectory: string): Promise<void> {
  const lines = (await readFile(join(dataDirectory, "skill-outputs.jsonl"), "utf8")).trim().split("\n");
  const guesses: LabelledGuess[] = [];
  let elapsedMs = 0;
  for (const label of lines.map((line) => JSON.parse(line) as OutputLabel)) {
    const loaded = await loadSkillAtPath(node, join(dataDirectory, "skills", label.dir));
    if (!loaded.ok) throw new Error(loaded.problem.message);
    const start = performance.now();
    guesses.push({ ...label, kind: getOutputKind(loaded.value.skill), needsAgent: needsAgent(loaded.value.skill) });
    elapsedMs += performance.now() - start;
  }
  const agentSkills = guesses.filter(({ accept }) => accept.join() === "agent");
  const chatSkills = guesses.filter(({ accept }) => !accept.includes("agent"));
  const isRewriteCorrect = ({ kind, accept }: LabelledGuess) =>
    accept.some((label) => (label === "rewrite") === (kind === "rewrite"));
  const otherSkills = guesses.filter((guess) => !agentSkills.includes(guess));
  reportShare("Right about rewrite or not", otherSkills, isRewriteCorrect, { atLeast: 90 });
  reportShare("Right about the kind", chatSkills, ({ kind, accept }) => accept.includes(kind));
  reportShare("Agent skills with needsAgent", agentSkills, (guess) => guess.needsAgent, { atLeast: 70 });
  reportShare("Chat skills with needsAgent", chatSkills, (guess) => guess.needsAgent, { atMost: 10 });
  console.log(`Classified ${guesses.length} skills in ${formatMs(elapsedMs)}`);
}
