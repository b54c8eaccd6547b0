/** Finds the properties in a reply, which may be front matter, a code block or bare YAML or JSON among prose. */
import { readFrontMatter } from "../../../markdown/front-matter.ts";
import { parseMarkdown } from "../../../markdown/parser.ts";

export interface ExtractedProperties {
  readonly values: ReadonlyMap<string, unknown>;
  /** The rest of the reply. */
  readonly commentary: string;
}

const DELIMITED_BLOCK = /^---[ \t]*\n([^]*?)\n---[ \t]*$/m;
/** A key of at most three words with a value, on its line or in a list below it. */
const FIELD_START = /^(?:\{|["']?[\p{L}_][\p{L}\p{N}_.-]*(?: [\p{L}\p{N}_-]+){0,2}["']?:(?:[ \t]+\S|[ \t]*$))/u;
/** As a paragraph of its own, "Note: it names no date." is a remark. */
const LABELLED_SENTENCE = /^\p{Lu}[^:]*: .*[.?!]$/u;
/** YAML would read an unquoted tag as a comment, and a wikilink as a nested list. */
const UNQUOTED_SYNTAX = /^([ \t]*- +|[^\s:#][^:\n]*: +)(#\S.*|\[\[[^\][\n]+\]\])$/gm;

function splitReply(reply: string): { yaml: string; rest: string[] } {
  const splitAt = (from: number, to: number, yaml: string) => ({ yaml, rest: [reply.slice(0, from), reply.slice(to)] });
  const block = parseMarkdown(reply).blocks.find(({ fence }) => fence);
  const delimited = DELIMITED_BLOCK.exec(reply);
  if (block && (!delimited || block.from < delimited.index)) {
    const content = reply.slice(block.content.from, block.content.to);
    const inner = DELIMITED_BLOCK.test(content) ? splitReply(content) : { yaml: content, rest: [] };
    return { yaml: inner.yaml, rest: [reply.slice(0, block.from), ...inner.rest, reply.slice(block.to)] };
  }
  if (delimited) return splitAt(delimited.index, delimited.index + delimited[0].length, delimited[1] ?? "");
  if (reply.startsWith("{")) return { yaml: reply, rest: [] };
  const [fields, rest]: [string[], string[]] = [[], []];
  let isInField = false;
  const lines = reply.split("\n");
  for (const [index, line] of lines.entries()) {
    const isRemark = LABELLED_SENTENCE.test(line) && !lines[index - 1] && !lines[index + 1];
    isInField = (FIELD_START.test(line) && !isRemark) || (isInField && /^(?:\s|- |$)/.test(line));
    (isInField ? fields : rest).push(line);
  }
  return { yaml: fields.join("\n"), rest: [rest.filter((line) => line !== "---").join("\n")] };
}

/** Reads `yaml` leniently: a field with invalid YAML is a string. */
export function readProperties(yaml: string): Map<string, unknown> {
  const quoted = yaml.replace(UNQUOTED_SYNTAX, (_, prefix: string, value: string) => prefix + JSON.stringify(value));
  return new Map(Object.entries(readFrontMatter(`---\n${quoted.replace(/^---[ \t]*$/gm, "")}\n---\n`).data));
}

export function extractProperties(reply: string): ExtractedProperties {
  const { yaml, rest } = splitReply(reply);
  const commentary = rest.flatMap((text) => text.trim() || []).join("\n\n");
  return { values: readProperties(yaml), commentary };
}
