import { createFailure, createSuccess, getErrorMessage, type Result } from "../core/base/problem.ts";
import { MAX_REQUEST_CONCURRENCY } from "../core/providers/concurrency.ts";
import { PROVIDER_KINDS, type ProviderKind } from "../core/providers/connection.ts";
import { DEFAULT_PROVIDER_KIND, getProvider } from "../core/providers/descriptors/registry.ts";
import { EXPECTED_CHANGES, parseExpectedChanges, type ExpectedChange } from "../core/skills/expected-changes.ts";
import { OUTPUT_KINDS, parseOutputKind, type OutputKind } from "../core/skills/output/kind.ts";
import type { Terminal } from "./terminal.ts";

const STRING_OPTION = { type: "string" } as const;
const BOOLEAN_OPTION = { type: "boolean" } as const;

const OPTIONS = {
  skills: { type: "string", multiple: true },
  vault: STRING_OPTION,
  "config-dir": STRING_OPTION,
  budget: STRING_OPTION,
  instruction: STRING_OPTION,
  source: { type: "string", multiple: true },
  changes: STRING_OPTION,
  output: STRING_OPTION,
  pairs: STRING_OPTION,
  provider: STRING_OPTION,
  "base-url": STRING_OPTION,
  model: STRING_OPTION,
  temperature: STRING_OPTION,
  "output-limit": STRING_OPTION,
  timeout: STRING_OPTION,
  concurrency: STRING_OPTION,
  parts: BOOLEAN_OPTION,
  "all-blocks": BOOLEAN_OPTION,
  meaning: BOOLEAN_OPTION,
  "accept-all": BOOLEAN_OPTION,
  diff: BOOLEAN_OPTION,
  write: BOOLEAN_OPTION,
  "allow-shorter": BOOLEAN_OPTION,
  out: STRING_OPTION,
  force: BOOLEAN_OPTION,
  scope: STRING_OPTION,
  json: BOOLEAN_OPTION,
  help: { type: "boolean", short: "h" },
  version: BOOLEAN_OPTION,
} as const;

type CliOptionName = keyof typeof OPTIONS;

const SKILL_SEARCH_OPTIONS: CliOptionName[] = ["skills", "vault", "config-dir"];
const CONNECTION_OPTIONS: CliOptionName[] = [
  "provider",
  "base-url",
  "model",
  "temperature",
  "output-limit",
  "timeout",
  "concurrency",
];

const COMMANDS = {
  list: { minOperands: 0, maxOperands: 0, operands: "no other argument", options: SKILL_SEARCH_OPTIONS },
  inspect: {
    minOperands: 1,
    maxOperands: Infinity,
    operands: "at least one skill",
    options: [...SKILL_SEARCH_OPTIONS, "budget", "output"],
  },
  run: {
    minOperands: 1,
    maxOperands: Infinity,
    operands: "a skill, then files or directories",
    options: [
      ...SKILL_SEARCH_OPTIONS,
      ...CONNECTION_OPTIONS,
      "instruction",
      "meaning",
      "budget",
      "source",
      "changes",
      "output",
      "out",
      "parts",
      "all-blocks",
      "accept-all",
      "diff",
      "write",
      "allow-shorter",
    ],
  },
  undo: { minOperands: 0, maxOperands: 0, operands: "no other argument", options: [] },
  check: {
    minOperands: 0,
    maxOperands: 2,
    operands: "two files, or --pairs FILE",
    options: [...CONNECTION_OPTIONS, "changes", "pairs", "meaning"],
  },
  install: { minOperands: 1, maxOperands: 1, operands: "one vault folder", options: ["config-dir"] },
  validate: { minOperands: 1, maxOperands: 1, operands: "one vault folder", options: ["config-dir", "scope"] },
  export: {
    minOperands: 1,
    maxOperands: 1,
    operands: "one vault folder",
    options: ["config-dir", "out", "force", "scope"],
  },
};

export type CliCommandName = keyof typeof COMMANDS;

export const isCommandName = (word: string | undefined): word is CliCommandName =>
  Object.keys(COMMANDS).some((name) => name === word);

/** Joins `items` as "a, b or c". `Intl.ListFormat` would load locale data at every start. */
const formatList = (items: readonly string[], conjunction: string): string =>
  [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(` ${conjunction} `);

const PROVIDER_LABELS = PROVIDER_KINDS.map((kind) => (kind === DEFAULT_PROVIDER_KIND ? `${kind} (the default)` : kind));
const VENDOR_KEY_VARIABLES = PROVIDER_KINDS.flatMap((kind) => getProvider(kind).vendor?.keyVariable ?? []);

export const USAGE = `Usage: skill-runner COMMAND [--json]

  list                     List the skills
  inspect SKILL...         Show what each skill would send, and what is left out
  run SKILL [FILE]         Run a skill on a file, or on standard input
  run SKILL PATH...        Run it on several files, or on directories of .md files
  undo                     Restore the files of the last --write
  check BEFORE AFTER       Check an edit that is already made (takes --changes and --meaning)
  check --pairs FILE       The same for JSON lines of {id, before, after}
  install VAULT            Copy the plugin into a vault and enable it
  validate VAULT           Check the vault's skill, agent and policy notes
  export VAULT --out DIR   Compile them into a Claude Code plugin (--force: over conflicts)

SKILL is a name, or the path of a skill's folder.

Finding skills (list, inspect, run):
  --skills DIR             Look here instead of the usual places; may be repeated
  --vault DIR              Look in this vault too
  --budget N               Characters of references to send (inspect, run; default 40000)

run:
  --instruction TEXT       What to tell the skill. With --vault, a [[link]] in it sends that note
  --source NOTE            Send a file, or a note of --vault, as read-only material; may be repeated
  --changes LIST           What the skill may change, in place of what it declares:
                           ${formatList([...EXPECTED_CHANGES, "none"], "or")}
  --output KIND            What the reply is, in place of the skill's own kind (inspect too):
                           ${formatList(OUTPUT_KINDS, "or")}
  --out FILE               Save feedback or a document as a new file. Never overwrites
  --provider NAME          ${formatList(PROVIDER_LABELS, "or")}
  --base-url URL           Another server than the provider's own
  --model ID               Default: Ollama's first chat model, or the vendor's usual one
  --temperature N          Default: none is sent
  --output-limit N         In tokens. Default: it follows from the text
  --timeout SECONDS        How long the server may stay silent
  --concurrency N          Requests in flight at once. Default: 1 on this machine, 4 elsewhere
  --all-blocks             Also send the blocks that the skill has already passed
  --parts                  Run a text that is too long for the model in parts
  --meaning                Also ask the model whether a sentence's meaning changed (check too)
  --accept-all             Also accept the changes that start rejected, as one to a protected term
  --diff                   Print the diff to a pipe too, with [-deleted-] and {+inserted+}
  --write                  Replace each file, if its reply finished and passed the check
  --allow-shorter          Let --write replace a text with a small part of it, such as a summary

validate, export:
  --scope DIR              The notes to take, relative to the vault; . is all. Needed if its authoring is off

--config-dir NAME names a vault's settings folder, if it is not the usual one.
Keys: ${formatList(VENDOR_KEY_VARIABLES, "and")} for the vendors, SKILL_RUNNER_API_KEY for any other server.
`;

export interface CliArguments {
  readonly command: CliCommandName;
  readonly operands: readonly string[];
  readonly values: ReturnType<typeof import("node:util").parseArgs<{ options: typeof OPTIONS }>>["values"];
  readonly provider: ProviderKind;
  /** Null without `--changes`. */
  readonly expectedChanges: readonly ExpectedChange[] | null;
  /** Null without `--output`. */
  readonly outputKind: OutputKind | null;
  readonly numbers: { readonly [name in NumericOptionName]?: number };
}

const NUMBER_PATTERNS = {
  budget: /^\d+$/,
  "output-limit": /^0*[1-9]\d*$/,
  concurrency: /^0*[1-9]\d*$/,
  timeout: /^0*[1-9]\d*$/,
  temperature: /^\d*\.?\d+$/,
};

type NumericOptionName = keyof typeof NUMBER_PATTERNS;

const createUsageFailure = (message: string) => createFailure("usage", `${message} See skill-runner --help.`);

function tokenizeArguments(parseArgs: Terminal["parseArgs"], args: string[]) {
  try {
    return createSuccess(parseArgs({ args, options: OPTIONS, allowPositionals: true }));
  } catch (error) {
    return createUsageFailure(`${getErrorMessage(error).split(/\.\s/)[0]?.replace(/\.$/, "")}.`);
  }
}

export function parseArguments(
  parseArgs: Terminal["parseArgs"],
  args: string[],
): Result<CliArguments | "help" | "version"> {
  const parsed = tokenizeArguments(parseArgs, args);
  if (!parsed.ok) return parsed;
  const { values, positionals } = parsed.value;
  const [command, ...operands] = positionals;
  if (values.help || values.version) return createSuccess(values.help ? "help" : "version");
  if (!isCommandName(command))
    return createUsageFailure(command === undefined ? "No command was given." : `There is no command "${command}".`);

  const rule: { minOperands: number; maxOperands: number; operands: string; options: string[] } = COMMANDS[command];
  const unsupportedOption = Object.keys(values).find((name) => name !== "json" && !rule.options.includes(name));
  if (unsupportedOption) return createUsageFailure(`${command} takes no --${unsupportedOption}.`);
  if (operands.length < rule.minOperands || operands.length > rule.maxOperands)
    return createUsageFailure(`${command} takes ${rule.operands}.`);
  if (command === "check" && operands.length !== (values.pairs === undefined ? 2 : 0))
    return createUsageFailure(`check takes ${rule.operands}.`);
  if (command === "check" && operands[0] === "-" && operands[1] === "-")
    return createUsageFailure("check reads only one of BEFORE and AFTER from standard input.");
  const connectionOption = CONNECTION_OPTIONS.find((name) => name in values);
  if (command === "check" && connectionOption && !values.meaning)
    return createUsageFailure(`check takes --${connectionOption} only with --meaning.`);
  if (command === "export" && !values.out) return createUsageFailure("export needs --out DIR.");
  if (command === "run" && operands.length > 2 && operands.includes("-"))
    return createUsageFailure("run reads standard input only if no file is named.");
  if (values.write && (operands[1] ?? "-") === "-") return createUsageFailure("--write needs a file.");
  const provider = PROVIDER_KINDS.find((name) => name === (values.provider ?? DEFAULT_PROVIDER_KIND));
  if (!provider) return createUsageFailure(`--provider is one of ${PROVIDER_KINDS.join(", ")}.`);
  const changes = values.changes === undefined ? null : parseExpectedChanges(values.changes, "--changes");
  if (changes && !changes.ok) return createUsageFailure(changes.problem.message);
  const output = values.output === undefined ? null : parseOutputKind(values.output, "--output");
  if (output && !output.ok) return createUsageFailure(output.problem.message);
  if (values.out === "") return createUsageFailure("--out needs a path.");

  const numbers: { [name in NumericOptionName]?: number } = {};
  for (const name of Object.keys(NUMBER_PATTERNS) as NumericOptionName[]) {
    const value = values[name];
    if (value === undefined) continue;
    if (!NUMBER_PATTERNS[name].test(value))
      return createUsageFailure(`--${name} cannot be "${value}": it takes a plain number.`);
    numbers[name] = Number(value);
  }
  if ((numbers.concurrency ?? 1) > MAX_REQUEST_CONCURRENCY)
    return createUsageFailure(
      `--concurrency cannot be ${values.concurrency}: it is at most ${MAX_REQUEST_CONCURRENCY}.`,
    );
  return createSuccess({
    command,
    operands,
    values,
    provider,
    expectedChanges: changes?.value ?? null,
    outputKind: output?.value ?? null,
    numbers,
  });
}
