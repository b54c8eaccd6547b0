/** Measures what a skill's Markdown shows in any language: commands, source files, identifiers and paths. */
import { parseMarkdown } from "../../markdown/parser.ts";
import type { Span } from "../../markdown/spans.ts";

/** A rate is per 1,000 characters of at least this many, so that one match in a short skill is not a high rate. */
const MIN_RATE_CHARS = 1000;
const SHELL_LANGUAGE = /^(?:bash|sh|shell|zsh|powershell|pwsh|console|!)(?!\w)/i;
const SOURCE_LANGUAGE =
  /^(?:py|python|[jt]sx?|(?:type|java)script|go|rust|java|kotlin|ruby|sql|swift|c|cpp|csharp|php|dart)(?!\w)/i;
/** A program with an option, or a common program with any argument. */
const COMMAND =
  /^[a-z][\w.-]* (?:[^\n]{1,200} )?--?[a-z]|^(?:git|gh|np[mx]|pnpm|yarn|bun|node|python3?|pip3?|uv|cargo|go|make|docker|curl|bash) \S/;
/** snake_case, camelCase, an environment variable or a call. */
const IDENTIFIER = /^\$?[\w.:-]*(?:[a-z]_[a-z]|[a-z][A-Z]|[A-Z]_[A-Z]|\w\()/;
const TEXT_FILE = /\.(?:md|txt)\b/;
/** A file or directory that is not the skill's own reading material. */
const PROJECT_PATH =
  /^(?!(?:\.\/)?(?:references?|resources|examples|templates|assets)\/|\.\.\/)[\w.~$<{][\w.<>{}$*-]*\/[\w.<>{}/*-]*$/;
const PROGRAM_FILE =
  /[\w>*-]{1,40}\.(?:py|sh|[mc]?js|[jt]sx?|rb|ps1|go|rs|java|kt|swift|php|sql|css|json|ya?ml|toml|env)\b/g;

/** A novel has a directory of chapters too. */
const PATH_WEIGHT = 0.4;

/** Counts the distinct names of source and configuration files in `text`. */
export const countProgramFiles = (text: string): number => new Set(text.match(PROGRAM_FILE)).size;

/** Converts `count` to a rate per 1,000 characters of `text`. */
export const computeRate = (count: number, text: string): number =>
  (1000 * count) / Math.max(MIN_RATE_CHARS, text.length);

export function measureStructure(text: string) {
  const { blocks, verbatimSpans } = parseMarkdown(text, { isBody: true });
  const getContent = ({ content }: { content: Span }) => text.slice(content.from, content.to);
  const codeSpans = verbatimSpans.filter(({ kind }) => kind === "code");
  const inlineCode = [...new Set(codeSpans.map(getContent))];
  const fences = blocks.flatMap((block) =>
    block.fence ? [{ info: block.fence.info.trim(), code: getContent(block) }] : [],
  );
  const commandCount =
    fences.filter(({ info, code }) => SHELL_LANGUAGE.test(info) || (info === "" && COMMAND.test(code.trim()))).length +
    inlineCode.filter((code) => COMMAND.test(code)).length;
  const codeNameCount =
    countProgramFiles(text) +
    fences.filter(({ info }) => SOURCE_LANGUAGE.test(info)).length +
    inlineCode.filter((code) => IDENTIFIER.test(code) && !TEXT_FILE.test(code)).length +
    PATH_WEIGHT * inlineCode.filter((code) => PROJECT_PATH.test(code)).length;
  return {
    commandCount,
    commandRate: computeRate(commandCount, text),
    codeNameRate: computeRate(codeNameCount, text),
    /** Claude Code runs a code span after `!` before the model reads the skill. */
    injectsCommand: codeSpans.some(({ from }) => text[from - 1] === "!" && /^\s?$/.test(text[from - 2] ?? "")),
  };
}
