/** The output kind whose reply is values for the note's front matter. Its text is YAML with one segment for each key. */
import { createError, createInfo, type Problem } from "../../base/problem.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { formatYaml } from "../../markdown/yaml.ts";
import { joinNote } from "../../passage/passage.ts";
import type { PropertyDefinition, RunRequest } from "../request.ts";
import type { ParsedReply, RawReply } from "../result.ts";
import { createActiveContentCheck } from "./active-content.ts";
import { ANSWER_HANDLER, ANSWER_PROMPT_RULES, COPY_ANSWER_ACTION, parseAnswer } from "./answer.ts";
import type { OutputHandler, PassageLocation, ReviewedOutput, WriteAction } from "./output-handler.ts";
import { extractProperties, readProperties } from "./properties/parse.ts";
import { listPropertyRows, mergeProperties, splitProperties } from "./properties/rows.ts";
import { convertValue, getPropertyDefinitions, isEmptyValue, readNoteProperties } from "./properties/types.ts";

const MAX_LISTED_VAULT_PROPERTIES = 100;
/** The merge parses the front matter once for each property. */
const MAX_PROPERTIES = 100;
const PROPERTIES_REPLY_TOKENS = 400;

/** Names and types only. The values of the front matter are never sent. */
function getConstraints({ passage, vaultProperties }: RunRequest): string[] {
  const values = readNoteProperties(passage);
  const definitions = [...getPropertyDefinitions(passage, vaultProperties).values()].filter(
    ({ name }) => !name.includes("%%"),
  );
  const describe = (label: string, list: readonly PropertyDefinition[]) =>
    list.length === 0 ? [] : [`${label}: ${list.map(({ name, type }) => `${name} (${type})`).join(", ")}.`];
  const own = definitions.filter(({ name }) => values.has(name));
  const isOpen = ({ name, type }: PropertyDefinition) => type === "list" || isEmptyValue(values.get(name));
  const others = definitions.filter(({ name }) => !values.has(name));
  return [
    ...describe("The note has these properties to fill", own.filter(isOpen)),
    ...describe(
      "These have a value, so leave them out unless asked",
      own.filter((each) => !isOpen(each)),
    ),
    ...describe("Other notes use", others.slice(0, MAX_LISTED_VAULT_PROPERTIES)),
    "Give the properties as YAML in one code block.",
  ];
}

function parseReply(request: RunRequest, reply: RawReply): ParsedReply {
  const parsed = parseAnswer(request, reply);
  if (parsed.status !== "ready") return parsed;
  const { values, commentary } = extractProperties(parsed.text);
  const definitions = getPropertyDefinitions(request.passage, request.vaultProperties);
  const entries = Array.from(values, ([key, value]) => {
    const { name = key, type } = definitions.get(key.toLowerCase()) ?? {};
    return [name, convertValue(name, value, type)] as const;
  });
  const filledEntries = entries.filter(([, value]) => !isEmptyValue(value));
  if (filledEntries.length > MAX_PROPERTIES) {
    const problem = createError(
      "too-many-properties",
      `The reply has over ${MAX_PROPERTIES} properties, the most for one run.`,
    );
    return { ...parsed, status: "failed", problem };
  }
  if (filledEntries.length === 0) {
    const problem = createError(
      "no-properties",
      "The reply has no properties. Run it again, or use another output kind.",
    );
    return { ...parsed, status: "failed", text: "", commentary: parsed.text, problem };
  }
  const emptyNames = entries.flatMap(([name, value]) => (isEmptyValue(value) ? [name] : []));
  const notices =
    emptyNames.length > 0 ? [createInfo("no-value", `The model gave no value for: ${emptyNames.join(", ")}.`)] : [];
  return {
    ...parsed,
    text: formatYaml(Object.fromEntries(filledEntries)),
    commentary,
    warnings: [...parsed.warnings, ...notices],
  };
}

/** A value that the user entered after the run started was never shown in a row, so it is not overwritten. */
function findConflict({ passage, text }: ReviewedOutput, { noteText }: PassageLocation): Problem | null {
  const reviewedRows = listPropertyRows(joinNote(passage), text);
  if (reviewedRows.length === 0) return createError("no-properties", "The text has no properties.");
  const editedRow = listPropertyRows(noteText, text).find(
    ({ oldValue, newValue, isUnchanged }, index) =>
      !isUnchanged &&
      !Array.isArray(newValue) &&
      JSON.stringify(oldValue) !== JSON.stringify(reviewedRows[index]?.oldValue),
  );
  if (editedRow) return createError("changed", `The property "${editedRow.name}" changed during the run. Untick it.`);
  const merged = mergeProperties(noteText, text);
  return merged.ok ? null : merged.problem;
}

export const MERGE_PROPERTIES_ACTION: WriteAction = {
  id: "mergeProperties",
  label: "Set properties",
  effect: "insert",
  editsFrontMatter: true,
  findConflict,
  createChange({ text }, { noteText }) {
    const merged = mergeProperties(noteText, text);
    const { head, body } = splitFrontMatter(noteText);
    return {
      from: 0,
      to: head.length,
      insert: merged.ok ? merged.value.slice(0, merged.value.length - body.length) : head,
    };
  },
};

const listStrings = (value: unknown): string[] =>
  typeof value === "string"
    ? [value]
    : typeof value === "object" && value
      ? Object.values(value).flatMap(listStrings)
      : [];

export const PROPERTIES_HANDLER: OutputHandler = {
  ...ANSWER_HANDLER,
  promptRules: { ...ANSWER_PROMPT_RULES, getConstraints, estimateReplyTokens: () => PROPERTIES_REPLY_TOKENS },
  parseReply,
  splitText: splitProperties,
  checks: [createActiveContentCheck((segment) => listStrings([...readProperties(segment)]))],
  actions: [COPY_ANSWER_ACTION, MERGE_PROPERTIES_ACTION],
};
