/** Measures how CPU time grows on pathological Markdown, in the parser and through the built command line. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { readFrontMatter } from "../../src/core/markdown/front-matter.ts";
import { scanSyntax } from "../../src/core/markdown/syntax.ts";
import { repairFrontMatter } from "../../src/core/skills/front-matter-repair.ts";
import { findMentions } from "../../src/core/skills/references/mentions.ts";
import { startScriptedServer } from "../../tests/support/servers/scripted.ts";
import { writeFiles } from "../../tests/support/write-files.ts";
import { buildBundles } from "../bundle.ts";
import { createBenchmarkDirectory, formatMs, reportMeasurement } from "./measure.ts";

type TextGenerator = (charCount: number) => string;

/** The maximum time ratio for 10 times the input that counts as linear. Quadratic time gives 100. */
const LINEAR_TARGET = { atMost: 15 };
const PARSER_CHARS = 30_000;
/** The CPU clock advances in steps of a few milliseconds. */
const MIN_SAMPLE_MS = 100;
const CLI_PATH = join(import.meta.dirname, "../../dist/cli.js");
/** Makes the child process print its CPU time in microseconds, as the last line of stderr. */
const PRINT_CPU_TIME =
  'data:text/javascript,process.on("exit",()=>{const{user,system}=process.cpuUsage();console.error(user+system)})';

const repeatUnit =
  (unit: string, prefix = "", suffix = ""): TextGenerator =>
  (charCount) =>
    prefix + unit.repeat(Math.ceil(charCount / unit.length)) + suffix;

/** Joins `createUnit(1)`, `createUnit(2)` and so on. */
const joinGrowingUnits =
  (createUnit: (size: number) => string): TextGenerator =>
  (charCount) => {
    let text = "";
    for (let size = 1; text.length < charCount; size++) text += createUnit(size);
    return text;
  };

const REPEATED_UNITS = [
  ...["[", "]", "[[a", "![", "[a](", "[a](b ", '[a](b "', "[]((a)", "[a][", "^[", "[a]: ", "{{", "a::", "a@", "#a "],
  ...["*a ", "a* ", "*a_ ", "**a*", "==a ", "`", "`a", "\\", "$a ", "$ ", "$$a\n\n", "<a ", "<!--", "<%", "http://"],
  ...["%%", "a %%\n\n", "1%%\n\n", "\t%%\n\n", "> ", "- ", "1. ", "> a\n", "a\n", "a|", "a|b\n", "|-\n", "```\n", "\n"],
];
const PARSER_INPUTS: readonly (readonly [string, TextGenerator])[] = [
  ...REPEATED_UNITS.map((unit) => [JSON.stringify(unit), repeatUnit(unit)] as const),
  ["words after a[i][", repeatUnit("word ", "a[i][")],
  ["spaces after a comment", repeatUnit(" ", "%%a%% b", "c")],
  ["spaces in a link", repeatUnit(" ", "![a](b", "c")],
  ["spaces in a table", repeatUnit(" ", "a|b\n-|", "c")],
  ["nested brackets", (count) => "[".repeat(count / 5) + "](a)".repeat(count / 5)],
  ["nested emphasis", (count) => `${"*".repeat(count / 2)}a${"*".repeat(count / 2)}`],
  ["growing backtick runs", joinGrowingUnits((size) => `a${"`".repeat(size)}`)],
  ["growing indentation", joinGrowingUnits((size) => `${"  ".repeat(size)}- a\n`)],
  ["blank lines in front matter", repeatUnit("\n", "---\nname: a\n", "description: b\n---\nc")],
  ["the same, within its size limit", (count) => `---\nname: a\n${"\n".repeat(count / 10)}description: b\n---\nc`],
  ["keys in front matter", (count) => `---\n${joinGrowingUnits((size) => `k${size}: a\n`)(count / 10)}---\nc`],
  ["nested lists in front matter", (count) => `---\na: ${"[".repeat(count / 10)}\n---\nc`],
  ["blank lines before front matter", repeatUnit("\n", "---\n", "b\n---\nc")],
  ["spaces in front matter", repeatUnit(" ", "---\nname: a", "b\n---\nc")],
  ["headings in unclosed front matter", repeatUnit("\n\n# a", "---\nname: a")],
];

/** Returns the mean CPU time of `operation` in milliseconds, after one call that warms it up. */
function measureCpuMs(operation: () => unknown): number {
  operation();
  const start = process.threadCpuUsage();
  for (let callCount = 1; ; callCount++) {
    operation();
    const { user, system } = process.threadCpuUsage(start);
    if (user + system >= MIN_SAMPLE_MS * 1000) return (user + system) / 1000 / callCount;
  }
}

const reportGrowth = (label: string, smallMs: number, largeMs: number) =>
  reportMeasurement(label, largeMs / smallMs, `${formatMs(largeMs)} against ${formatMs(smallMs)}`, LINEAR_TARGET);

function measureParser(): void {
  console.log(`Syntax, mentions and front matter: ${PARSER_CHARS * 10} characters, times a tenth of them`);
  const parseAll = (text: string) => [scanSyntax(text), findMentions(text), readFrontMatter(repairFrontMatter(text))];
  for (const [label, generateText] of PARSER_INPUTS) {
    const [small, large] = [generateText(PARSER_CHARS), generateText(PARSER_CHARS * 10)];
    const smallMs = measureCpuMs(() => parseAll(small));
    reportGrowth(
      label,
      smallMs,
      measureCpuMs(() => parseAll(large)),
    );
  }
}

async function measureCommandLine(): Promise<void> {
  console.log("The command line, with its startup: 10 times the characters, times the given count");
  await buildBundles();
  await using home = await createBenchmarkDirectory();
  const model = await startScriptedServer();
  const head = "---\ntype: skill\ndescription: A\n---\n";
  const run = ["run", "tighten", "note.md", "--json", "--base-url", model.url];
  const validate = ["validate", "vault", "--scope", "."];
  const cases = [
    ["run, words after a[i][", run, "note.md", repeatUnit("word ", "a[i]["), 20_000],
    ["validate, spaces after a comment", validate, "vault/a.md", repeatUnit(" ", `${head}%%a%% b`, "c"), 60_000],
    ['validate, "- "', validate, "vault/a.md", repeatUnit("- ", `${head}%%a%%\n`, "a"), 24_000],
    [
      "inspect, blank lines in front matter",
      ["inspect", "./a"],
      "a/SKILL.md",
      repeatUnit("\n", "---\nname: a\n", "description: b\n---\nc"),
      28_000,
    ],
  ] as const;

  async function measureCommand(args: readonly string[], path: string, text: string): Promise<number> {
    await writeFiles(home.path, { [path]: text });
    if (args === run) model.reply({ chunks: [text.replace("word", "term")] });
    const options = { cwd: home.path, env: { HOME: home.path }, maxBuffer: Infinity };
    const { stderr } = await promisify(execFile)(
      process.execPath,
      ["--import", PRINT_CPU_TIME, CLI_PATH, ...args],
      options,
    );
    return Number(stderr.trim().split("\n").at(-1)) / 1000;
  }
  try {
    for (const [label, args, path, generateText, charCount] of cases) {
      const smallMs = await measureCommand(args, path, generateText(charCount));
      reportGrowth(`${label}, ${charCount}`, smallMs, await measureCommand(args, path, generateText(charCount * 10)));
    }
  } finally {
    await model.close();
  }
}

export async function runBenchmark(): Promise<void> {
  measureParser();
  await measureCommandLine();
}
