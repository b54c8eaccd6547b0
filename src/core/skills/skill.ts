import { createWarning, type Problem } from "../base/problem.ts";
import { normalizeFileText } from "../filesystem/file-system.ts";
import type { SandboxedDirectory } from "../filesystem/sandboxed-directory.ts";
import { readFrontMatter, type FrontMatter } from "../markdown/front-matter.ts";
import { findSpans, parseMarkdown } from "../markdown/parser.ts";
import { removePrivateText } from "../markdown/unpaired-marks.ts";
import type { MarkdownBlock, MarkdownSpan } from "../markdown/nodes.ts";
import { maskSpans, mergeSpans, moveSpan } from "../markdown/spans.ts";
import { parseExpectedChanges, type ExpectedChange } from "./expected-changes.ts";
import { removeSecondFrontMatter, repairFrontMatter } from "./front-matter-repair.ts";
import { parseOutputKind, type OutputKind } from "./output/kind.ts";
import { removeFileComments } from "./private-comments.ts";

export interface Skill {
  readonly name: string;
  readonly description: string;
  /** The id of its source. */
  readonly source: string;
  /** The display path. It is unique in a listing. */
  readonly path: string;
  /** Without `%%` comments, like `description`. */
  readonly body: string;
  readonly directory: SandboxedDirectory;
  /** The path of the skill's main file, relative to `directory`. */
  readonly file: string;
  readonly argumentHint: string;
  /** The declared names of its positional arguments. */
  readonly argumentNames?: readonly string[];
  /** False if the front matter hides the skill from menus. */
  readonly invocable: boolean;
  /** The front matter declares that a result keeps the passage's links, tags and code. */
  readonly keepsSyntax?: boolean;
  /** The front matter declares that the skill works on each block by itself. */
  readonly declaresByBlock?: boolean;
  /** The value of `metadata.changes`. Undefined if the skill declares none. */
  readonly declaredChanges?: readonly ExpectedChange[];
  /** The value of `metadata.output`. Undefined if the skill declares none. */
  readonly declaredOutput?: OutputKind;
  /** The front matter's `allowed-tools`, as typed. */
  readonly allowedTools?: string;
  /** Features that `body` uses and a chat model lacks: "scripts" or "shell commands". */
  readonly unsupportedFeatures: readonly string[];
  /** Notes embedded in an authored skill. */
  readonly embedded: readonly string[];
  /** The name of its directory or single file, which Claude Code uses as the skill's name. */
  readonly alias?: string;
  /** The path of `file` with symbolic links resolved. Skills with equal `realPath` are the same skill. */
  readonly realPath?: string;
}

export interface SkillInput {
  readonly text: string;
  readonly directory: SandboxedDirectory;
  readonly file: string;
  readonly source: string;
  readonly path: string;
  readonly fallbackName: string;
  /** The Claude Code plugin that contains the skill. The name becomes `plugin:skill`. */
  readonly plugin?: string;
  readonly realPath?: string;
}

const MAX_SUMMARY_CHARS = 300;
const HIDDEN_SPAN_KINDS = new Set<MarkdownSpan["kind"]>(["comment", "html-comment", "image", "embed"]);

const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ").trim();

function getTextField({ data, rawValues: typed }: FrontMatter, fieldName: string): string {
  const key =
    fieldName in data ? fieldName : (Object.keys(data).find((each) => each.toLowerCase() === fieldName) ?? fieldName);
  const value = data[key];
  return typeof value === "string" ? value.trim() : value === null ? "" : (typed.get(key) ?? "");
}

/** Returns the first prose paragraph of `body`, or its first heading if it has none. */
function summarizeBody(body: string): string {
  const document = parseMarkdown(body.slice(0, 10_000), { isBody: true });
  const getVisibleText = (block: MarkdownBlock) => {
    const hiddenSpans = findSpans(document, block).filter(
      ({ kind, content }) =>
        HIDDEN_SPAN_KINDS.has(kind) || (kind === "link" && document.text.startsWith("![", content.from)),
    );
    const ranges = mergeSpans(hiddenSpans).map((span) => moveSpan(span, -block.content.from));
    const source = document.text.slice(block.content.from, block.content.to);
    return collapseWhitespace(maskSpans(source, ranges).replaceAll("\uFFFC", ""));
  };
  const findText = (kind: MarkdownBlock["kind"]) => {
    const block = document.blocks.find((each) => each.kind === kind && /[\p{L}\p{N}]/u.test(getVisibleText(each)));
    return block && getVisibleText(block);
  };
  const characters = [...(findText("paragraph") ?? findText("heading") ?? "")];
  return characters.length > MAX_SUMMARY_CHARS
    ? `${characters.slice(0, MAX_SUMMARY_CHARS).join("")}…`
    : characters.join("");
}

const UNSUPPORTED_FEATURES = [
  ["shell commands", /(?:^|\s)!`[^`\n]+`|^ {0,8}```!|^ {0,8}```(?:bash|sh|shell|zsh|powershell)\s/m],
  [
    "scripts",
    /\b(?:scripts?|bin)\/[\w./-]{1,100}\.(?:py|sh|[mc]?js|ts|rb|ps1)\b|\b(?:python3?|node|bash|run) [`"]?[\w./${}~-]{1,100}\.(?:py|sh|[mc]?js|ts)\b/i,
  ],
] as const;

export function parseSkill(input: SkillInput): { skill: Skill; problems: Problem[] } {
  const { directory, file, source, path, plugin, realPath } = input;
  const frontMatter = readFrontMatter(repairFrontMatter(normalizeFileText(input.text)));
  const publicBody = removeFileComments(removeSecondFrontMatter(frontMatter.body.trim()), path, { isBody: true });
  const body = publicBody.text.trim();
  const qualifyName = (name: string) => (plugin && !name.startsWith(`${plugin}:`) ? `${plugin}:${name}` : name);
  const getPublicField = (key: string) => removePrivateText(getTextField(frontMatter, key));
  const declaredArguments = frontMatter.data.arguments;
  const names: unknown[] = Array.isArray(declaredArguments)
    ? declaredArguments
    : getTextField(frontMatter, "arguments").split(/[\s,]+/);
  const metadata = (frontMatter.data.metadata ?? {}) as Record<string, unknown>;
  const changes =
    (metadata.changes ?? null) === null ? null : parseExpectedChanges(metadata.changes, "metadata.changes");
  const output = (metadata.output ?? null) === null ? null : parseOutputKind(metadata.output, "metadata.output");
  let unsupportedFeatures: string[] | undefined;

  const skill: Skill = {
    name: qualifyName(collapseWhitespace(getPublicField("name")) || input.fallbackName).normalize("NFC"),
    alias: qualifyName(input.fallbackName),
    description: getPublicField("description").trim() || summarizeBody(body),
    source,
    path,
    realPath,
    body,
    directory,
    file,
    argumentHint: collapseWhitespace(getPublicField("argument-hint")),
    argumentNames: names
      .map((each) => (typeof each === "object" && each !== null && "name" in each ? each.name : each))
      .filter((each): each is string => typeof each === "string" && /^[\w-]+$/.test(each)),
    invocable: !/^(?:false|no|off|0)\b/i.test(getTextField(frontMatter, "user-invocable")),
    keepsSyntax: String(metadata["keep-syntax"]) === "true",
    declaresByBlock: String(metadata["by-block"]) === "true",
    declaredChanges: changes?.ok ? changes.value : undefined,
    declaredOutput: output?.ok ? output.value : undefined,
    allowedTools: getTextField(frontMatter, "allowed-tools"),
    embedded: [],
    // Lazy, because it scans the whole body and a list renders only a few of its skills.
    get unsupportedFeatures() {
      return (unsupportedFeatures ??= UNSUPPORTED_FEATURES.filter(([, pattern]) => pattern.test(body)).map(
        ([feature]) => feature,
      ));
    },
  };
  const problems = frontMatter.problems.map((problem): Problem => ({ ...problem, path }));
  problems.push(...publicBody.problems);
  for (const field of [changes, output])
    if (field?.ok === false) problems.push(createWarning(field.problem.code, field.problem.message, path));
  if (body === "") problems.push(createWarning("empty-skill", "The skill has no instructions.", path));
  return { skill, problems };
}
