import type { Skill } from "./skill.ts";

// The system prompt must not depend on the instruction, so that a server can reuse its prompt cache. Each placeholder
// in the body therefore becomes a fixed pointer, and the lines with substituted values go in the user message.

/** A digit that starts an amount ($100, $1.50, $5k, $2/month, $3 million) is a price, not a placeholder. */
const PLACEHOLDER =
  /(\\)?\$(?:ARGUMENTS\[(\d+)\]|(ARGUMENTS\b|\{ARGUMENTS\})|(\d)(?!\w|[.,–-]\d|\/(?:mo|y|day|h|user|seat)| (?:[mb]illion|per )\b)|([A-Za-z_][\w-]*))/g;

/** `position` is zero-based, or null for the whole instruction. */
type ArgumentFormatter = (position: number | null) => string;

function createSubstituter(skill: Skill): (text: string, formatArgument: ArgumentFormatter) => string {
  const names = skill.argumentNames ?? [];
  const hintedNames = skill.argumentHint.match(/\[[^[\]]*\]|<[^<>]*>|[^\s[\]<>]+/g) ?? [];
  const argumentCount = Math.max(names.length, hintedNames.length);
  const digits = new Set(Array.from(skill.body.matchAll(PLACEHOLDER), (match) => match[4]));
  // Claude Code's positions are zero-based, and were one-based in older versions. A body that has no $0 and uses the
  // position `argumentCount` is one-based.
  const firstPosition = !digits.has("0") && digits.has(String(argumentCount)) ? 1 : 0;

  return (text, formatArgument) =>
    text.replace(
      PLACEHOLDER,
      (placeholder, escape?: string, index?: string, whole?: string, digit?: string, word?: string) => {
        let position: number | null = whole ? null : Number(index);
        if (digit !== undefined)
          position = Number(digit) - firstPosition < argumentCount ? Number(digit) - firstPosition : -1;
        if (word !== undefined) position = names.indexOf(word);
        if (position === -1) return placeholder;
        return escape ? placeholder.slice(1) : formatArgument(position);
      },
    );
}

const formatArgumentPointer: ArgumentFormatter = (position) =>
  position === null ? "(the writer's instruction)" : `(argument ${position + 1} of the writer's instruction)`;

export const renderStableBody = (skill: Skill): string => createSubstituter(skill)(skill.body, formatArgumentPointer);

/** Returns the distinct body lines that have placeholders, with values substituted. Empty if `instruction` is blank. */
export function renderArgumentLines(skill: Skill, instruction: string): string[] {
  const trimmedInstruction = instruction.trim();
  if (trimmedInstruction === "") return [];
  const words = Array.from(
    trimmedInstruction.matchAll(/"([^"]*)"|“([^“”]*)”|'([^']*)'(?!\S)|\S+/g),
    (match) => match[1] ?? match[2] ?? match[3] ?? match[0],
  );
  const substitutePlaceholders = createSubstituter(skill);
  const lines = skill.body.split("\n").flatMap((line) => {
    let hasPlaceholder = false;
    const text = substitutePlaceholders(line, (position) => {
      hasPlaceholder = true;
      return position === null ? trimmedInstruction : (words[position] ?? "");
    });
    return hasPlaceholder ? [text.trim()] : [];
  });
  return [...new Set(lines)];
}
