/**
 * A 3,000-word note in groups, beside one whole-note request. A loopback server answers with the passage, typos
 * corrected, after the time that a `Pacer` takes: fixed rates, or a real Ollama that does the same amount of work.
 */
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createMemoryDirectory } from "../../src/core/filesystem/sandboxed-directory.ts";
import { createPassedBlocks, type PassedBlocks } from "../../src/core/generation/blocks/passed-blocks.ts";
import { NO_REFERENCES } from "../../src/core/generation/create-request.ts";
import { resolveTarget } from "../../src/core/generation/target.ts";
import { findCommonPrefix } from "../../src/core/markdown/lines.ts";
import { parseNoteFile } from "../../src/core/runs/note-file.ts";
import { createRequestScheduler } from "../../src/core/runs/scheduler.ts";
import { createRunSession } from "../../src/core/runs/session.ts";
import { getUsableReview } from "../../src/core/runs/state.ts";
import { parseSkill } from "../../src/core/skills/skill.ts";
import { createMemoryDeviceStore } from "../../tests/support/memory-device-store.ts";
import { correctTypos, echoCorrections } from "../../tests/support/servers/echo.ts";
import { startScriptedServer } from "../../tests/support/servers/scripted.ts";
import { createNodeEndpoint } from "../node-endpoint.ts";
import { generateVocabularyText } from "../ollama/generated-model.ts";
import { startOllama } from "../ollama/generated-server.ts";
import { generateProse } from "./generated-text.ts";
import { formatMs, reportMeasurement } from "./measure.ts";

/** Resolves when a model would have answered `messages` with `reply`. */
type Pacer = (messages: { role: string; content: string }[], reply: string) => Promise<unknown>;

const WORD_COUNT = 3000;
const PARAGRAPH_COUNT = 30;
const CHARS_PER_TOKEN = 4;
/** As on a 3B model on a CPU, generation is three quarters of a whole-note request. */
const MS_PER_PROMPT_TOKEN = 0.4;
const MS_PER_REPLY_TOKEN = 1.2;

const { skill } = parseSkill({
  text: await readFile(join(import.meta.dirname, "../../skills/proofread/SKILL.md"), "utf8"),
  directory: createMemoryDirectory("proofread", {}),
  file: "SKILL.md",
  source: "bench",
  path: "bench",
  fallbackName: "proofread",
});

/** Each stream caches its last prompt, and starts empty. */
function createFixedRatePacer(streamCount: number): Pacer {
  const freeCaches = Array.from({ length: streamCount }, () => "");
  return async (messages, reply) => {
    const cache = freeCaches.pop();
    if (cache === undefined) throw new Error(`More than ${streamCount} requests are in flight.`);
    const prompt = messages.map(({ role, content }) => `<|im_start|>${role}\n${content}<|im_end|>\n`).join("");
    const uncachedChars = prompt.length - findCommonPrefix([cache, prompt]).length;
    await sleep((uncachedChars * MS_PER_PROMPT_TOKEN + reply.length * MS_PER_REPLY_TOKEN) / CHARS_PER_TOKEN);
    freeCaches.push(prompt);
  };
}

/** The generated model cannot copy text. It reads the real prompt, and generates one token for each word of `reply`. */
async function createOllamaPacer(url: string): Promise<Pacer> {
  const pace: Pacer = async (messages, reply) => {
    const options = { num_ctx: 16_384, num_predict: reply.split(/\s+/).length };
    const body = JSON.stringify({ model: "endless", messages, options, stream: false });
    const answer = (await (await fetch(`${url}/api/chat`, { method: "POST", body })).json()) as { eval_count?: number };
    if (answer.eval_count !== options.num_predict) throw new Error(`Unexpected answer: ${JSON.stringify(answer)}`);
  };
  // Loads the model, and replaces the cached prompt of the previous trial.
  await pace([{ role: "user", content: "Load." }], "one");
  return pace;
}

/** Paragraphs of 40 to 160 words under a heading for every five, with a typo for each 100 words. */
function layOutNote(text: string, seed: number): string {
  const words = text.match(/\p{L}+/gu) ?? [];
  const weights = Array.from({ length: PARAGRAPH_COUNT }, (_, index) => 40 + (((index + seed) ** 3 * 37) % 121));
  const scale = WORD_COUNT / weights.reduce((sum, weight) => sum + weight);
  const typedWords = words.map((word, index) => (index % 100 === 70 ? "teh" : word) + (index % 17 === 16 ? "." : ""));
  return weights
    .map((weight, index) => {
      const heading = index % 5 === 0 ? `## ${words.slice(index, index + 3).join(" ")}\n\n` : "";
      return `${heading}${typedWords
        .splice(0, Math.round(weight * scale))
        .join(" ")
        .replace(/\.?$/, ".")}`;
    })
    .join("\n\n");
}

/** Edits the paragraph of median length. */
function editParagraph(note: string): string {
  const paragraphs = note.split("\n\n").filter((text) => /^\p{L}/u.test(text));
  const paragraph = paragraphs.toSorted((a, b) => a.length - b.length)[paragraphs.length >> 1] ?? "";
  return note.replace(paragraph, () => `teh ${paragraph}`);
}

async function measureRun(note: string, pace: Pacer, passedBlocks: PassedBlocks | null, concurrency = 1) {
  const server = await startScriptedServer();
  echoCorrections(server, (passage, { body }) => ({
    silentUntil: pace(body.messages, passage),
    chunks: [correctTypos(passage)],
  }));
  const target = await resolveTarget(createNodeEndpoint({ kind: "ollama", baseUrl: server.url, concurrency }));
  const session = createRunSession(
    { skill, passage: parseNoteFile(note).passage },
    {
      scheduler: createRequestScheduler(globalThis),
      writer: null,
      timers: globalThis,
      resolveReferences: async () => NO_REFERENCES,
      resolveTarget: async () => target,
      isFilesOnDemandEnabled: () => false,
      isPrefetchEnabled: () => false,
      worksByBlock: () => passedBlocks !== null,
      passedBlocks: passedBlocks ?? undefined,
    },
  );
  const start = performance.now();
  let firstChangeMs = NaN;
  session.subscribe(() => {
    const review = Number.isNaN(firstChangeMs) ? getUsableReview(session.getState()) : null;
    if (review?.getChanges().length && review.getFindings()) firstChangeMs = performance.now() - start;
  });
  const { generation } = await session.startAttempt();
  const findingCount = getUsableReview(session.getState())?.getFindings().length;
  const totalMs = performance.now() - start;
  await server.close();
  const isUsable = generation.status === "ready" && findingCount === 0;
  return { firstChangeMs, totalMs, isUsable, text: generation.text, requestCount: server.requests.length };
}

async function benchmarkNote(
  title: string,
  note: string,
  createPacer: (streamCount: number) => Promise<Pacer>,
  hasStreams: boolean,
) {
  const createStore = () => createPassedBlocks(createMemoryDeviceStore());
  const whole = await measureRun(note, await createPacer(1), null);
  const passedBlocks = createStore();
  const grouped = await measureRun(note, await createPacer(1), passedBlocks);
  const second = await measureRun(editParagraph(grouped.text), await createPacer(1), passedBlocks);
  const formatDetail = (ms: number) => `${formatMs(ms)} against ${formatMs(whole.totalMs)}`;
  const reportSpeedUp = (label: string, ms: number, atLeast: number) =>
    reportMeasurement(`  ${label}`, whole.totalMs / ms, formatDetail(ms), { atLeast });
  console.log(`${title}, ${grouped.requestCount} groups`);
  reportSpeedUp("first change to review, times sooner", grouped.firstChangeMs, 10);
  reportSpeedUp("second pass after one edited paragraph, times faster", second.totalMs, 10);
  if (hasStreams)
    reportSpeedUp(
      "four streams, times faster",
      (await measureRun(note, await createPacer(4), createStore(), 4)).totalMs,
      3,
    );
  reportMeasurement("  one stream, times the time", grouped.totalMs / whole.totalMs, formatDetail(grouped.totalMs), {
    atMost: 1.15,
  });
  reportMeasurement("  unusable results", Number(!grouped.isUsable), "", { atMost: Number(!whole.isUsable) });
}

/** `dataDirectory` has English Markdown notes of about 3,000 words, which replace the generated ones. */
/** With `notesDirectory`, measures each of its Markdown files, with typos added, in place of generated notes. */
export async function runBenchmark([notesDirectory]: string[]): Promise<void> {
  const createPacer = async (streamCount: number) => createFixedRatePacer(streamCount);
  if (notesDirectory) {
    for (const name of (await readdir(notesDirectory)).filter((each) => each.endsWith(".md"))) {
      const note = (await readFile(join(notesDirectory, name), "utf8")).replaceAll(/ the (?=[aeiou])/g, " teh ");
      await benchmarkNote(`Fixed rates, ${name}`, note, createPacer, true);
    }
    return;
  }
  for (const seed of [1, 2])
    await benchmarkNote(`Fixed rates, note ${seed}`, layOutNote(generateProse(30_000, seed), seed), createPacer, true);
  await using ollama = await startOllama({ width: 256, layers: 4 });
  const note = layOutNote(generateVocabularyText(WORD_COUNT * 5), 3);
  await benchmarkNote("Ollama with a generated model", note, () => createOllamaPacer(ollama.url), false);
}
