import * as z from "zod/mini";
import { mapConcurrently } from "../../base/concurrency.ts";
import { confinePath, getNameKey } from "../../base/paths.ts";
import { createFailure, createSuccess, type Result } from "../../base/problem.ts";
import { normalizeFileText } from "../../filesystem/file-system.ts";
import { createEscapeFailure } from "../../filesystem/sandboxed-directory.ts";
import { removePrivateText } from "../../markdown/unpaired-marks.ts";
import { parseSections, type Section } from "../../markdown/sections.ts";
import { defineTool, type Tool } from "../../providers/tool.ts";
import type { Skill } from "../skill.ts";
import type { ReferenceResolution } from "./resolver.ts";

export interface ReadToolOffer {
  /** Lists the files and their headings, for the user message. Deterministic for given files and allowance. */
  readonly note: string;
  /** Stateful: it counts the characters that it has returned, so create one per attempt. */
  readonly tool: Tool;
}

interface ReadableFile {
  readonly path: string;
  readonly text: string;
  readonly sections: readonly Section[];
}

/** A smaller allowance is too little for a useful read. */
const MIN_ALLOWANCE_CHARS = 1000;
const MAX_FILE_LIST_CHARS = 8000;

const readArgumentsSchema = z.object({
  path: z.string().check(z.describe("The path as it is listed.")),
  heading: z.optional(z.string()).check(z.describe("A heading of that file. Leave it out to read the whole file.")),
});

const quoteText = (text: string) => JSON.stringify(text);

/** Joins the `items` that fit in `remainingChars`, followed by the count of the rest. */
function joinWithinLimit(items: readonly string[], remainingChars: number, separator: string): string {
  const includedItems = items.filter((item) => (remainingChars -= item.length + separator.length) >= 0);
  return [
    ...includedItems,
    ...(includedItems.length < items.length ? [`and ${items.length - includedItems.length} more`] : []),
  ].join(separator);
}

/** Omits the deepest heading levels until the list fits `remainingChars`, so that it still covers the whole file. */
function formatOutline(sections: readonly Section[], remainingChars: number): string {
  const listTitles = (maxLevel: number) =>
    sections.filter(({ level }) => level <= maxLevel).map(({ title }) => quoteText(title));
  let titles = listTitles(6);
  for (let level = 5; titles.join(", ").length > remainingChars && listTitles(level).length > 1; level--)
    titles = listTitles(level);
  return joinWithinLimit(titles, remainingChars, ", ");
}

function formatFileList(files: readonly ReadableFile[], remainingChars: number): string {
  const names = files.map(({ path, text }) => `- ${quoteText(path)} (${text.length} characters)`);
  const charsPerFile = (remainingChars - names.join("\n").length) / files.length - 30;
  const lines = files.map(({ sections }, index) =>
    charsPerFile > 20 && sections.length > 0
      ? `${names[index]}. Headings: ${formatOutline(sections, charsPerFile)}`
      : (names[index] ?? ""),
  );
  return joinWithinLimit(lines, remainingChars, "\n");
}

const getTitleKey = (title: string) =>
  getNameKey(title)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/**
 * Matches `heading` against whole titles, then against their words. Returns every match that is not nested in another.
 */
function findSectionsByHeading({ sections }: ReadableFile, heading: string): Section[] {
  const key = getTitleKey(heading);
  const exact = sections.filter(({ title }) => getTitleKey(title) === key);
  const found =
    exact.length > 0 ? exact : sections.filter(({ title }) => ` ${getTitleKey(title)} `.includes(` ${key} `));
  let end = 0;
  return found.filter(({ from, to }) => from >= end && (end = to) > 0);
}

function readExcerpt(file: ReadableFile, heading: string, remainingChars: number): Result<string> {
  const parts = heading ? findSectionsByHeading(file, heading) : [{ from: 0, to: file.text.length }];
  if (parts.length === 0) {
    const headingHint = file.sections.length > 0 ? `It has ${formatOutline(file.sections, 600)}.` : "It has none.";
    return createFailure("unknown-heading", `${file.path} has no such heading. ${headingHint}`, file.path);
  }
  const text = parts.map(({ from, to }) => file.text.slice(from, to)).join("");
  if (text.length <= remainingChars) return createSuccess(text);

  const sizeMessage = `That is ${text.length} characters, and ${remainingChars} are left to read.`;
  const subsections = file.sections.filter(({ from }) => parts.some((part) => from > part.from && from < part.to));
  if (subsections.length > 0 && remainingChars >= MIN_ALLOWANCE_CHARS / 2) {
    return createFailure(
      "over-allowance",
      `${sizeMessage} Ask for one heading: ${formatOutline(subsections, 600)}.`,
      file.path,
    );
  }
  const notice = `\n\n[Cut off here. ${sizeMessage}]`;
  const start = text.slice(0, Math.max(0, remainingChars - notice.length)).replace(/[\uD800-\uDBFF]$/, "");
  return start.length >= MIN_ALLOWANCE_CHARS / 4
    ? createSuccess(start + notice)
    : createFailure("over-allowance", `${sizeMessage} Answer with what you have.`, file.path);
}

/**
 * Creates a tool that reads only the files that the budget omitted. `note` and all tool results together stay within
 * `allowanceChars`. Returns null if there is no such file or `allowanceChars` is below `MIN_ALLOWANCE_CHARS`.
 */
export async function createReadTool(
  skill: Skill,
  resolution: ReferenceResolution,
  allowanceChars: number,
): Promise<ReadToolOffer | null> {
  if (allowanceChars < MIN_ALLOWANCE_CHARS) return null;
  const offered = resolution.omitted.filter(({ reason }) => reason !== "unticked");
  const readResults = await mapConcurrently(offered, async ({ path }): Promise<ReadableFile[]> => {
    // The resolver has already reported this file as omitted, so a read failure needs no second problem.
    const result = await skill.directory.read(path);
    const text = result.ok ? removePrivateText(normalizeFileText(result.value)) : "";
    return text ? [{ path, text, sections: parseSections(text) }] : [];
  });
  const files = readResults.flat();
  if (files.length === 0) return null;

  const list = formatFileList(files, Math.min(MAX_FILE_LIST_CHARS, allowanceChars / 4));
  const formatNote = (remainingChars: number) =>
    `These files of the skill are not included above. If the task needs one, call read_skill_file, for one heading where that is enough. You may read ${remainingChars} characters in all.\n${list}`;
  let remainingChars = Math.floor(allowanceChars - formatNote(allowanceChars).length);
  const note = formatNote(remainingChars);

  function findFile(path: string): Result<ReadableFile> {
    const confined = confinePath(path.trim());
    if (confined === null) return createEscapeFailure(path);
    const key = getNameKey(confined);
    const suffixMatches = files.filter((each) => `/${getNameKey(each.path)}`.endsWith(`/${key}`));
    const file =
      files.find((each) => each.path === confined) ??
      files.find((each) => getNameKey(each.path) === key) ??
      (suffixMatches.length === 1 ? suffixMatches[0] : undefined);
    if (file) return createSuccess(file);
    const isIncluded = resolution.references.some((each) => getNameKey(each.path) === key);
    return createFailure(
      "not-offered",
      `${path} is ${isIncluded ? "already included in full" : "not one of the listed files"}.`,
      path,
    );
  }

  function readFile({ path, heading = "" }: z.infer<typeof readArgumentsSchema>): Result<string> {
    const file = findFile(path);
    const result = file.ok ? readExcerpt(file.value, heading.trim(), remainingChars) : file;
    if (result.ok) remainingChars -= result.value.length;
    return result;
  }

  return {
    note,
    tool: defineTool({
      name: "read_skill_file",
      description: "Reads one of the skill's listed Markdown files, or the section under one of its headings.",
      input: readArgumentsSchema,
      run: (args) => Promise.resolve(readFile(args)),
    }),
  };
}
