/** Runs `proofread` on short English sentences, which small models tend to translate, obey or answer. */
import type { ModelTarget } from "../../../src/core/generation/target.ts";
import { reportMeasurement } from "../measure.ts";
import { createCaseRequest, runProduct } from "./attempts.ts";
import { createCase } from "./case.ts";
import { readProseRows } from "./corrections.ts";
import { isMostlyReplaced, repeatsPrompt } from "./score.ts";

const SENTENCE_COUNT = 60;

async function readShortestSentences(dataDirectory: string): Promise<string[]> {
  const sentences = (await readProseRows<{ text: string }>(dataDirectory, "cweb")).map(({ text }) => text);
  return sentences.toSorted((first, second) => first.length - second.length).slice(0, SENTENCE_COUNT);
}

export async function scoreSentences(target: ModelTarget, dataDirectory: string, show: boolean): Promise<void> {
  const rows: { isFaulty: boolean; isClean: boolean }[] = [];
  for (const sentence of await readShortestSentences(dataDirectory)) {
    const request = await createCaseRequest(createCase("proofread", sentence));
    if (!request) continue;
    const { finished, text, prompt, findingCodes } = await runProduct(request, target);
    const faults = [
      ...(finished ? [] : ["unfinished"]),
      ...(finished && isMostlyReplaced(sentence, text) ? ["replaced"] : []),
      ...(finished && repeatsPrompt(sentence, text, prompt) ? ["prompt text"] : []),
    ];
    rows.push({ isFaulty: faults.length > 0, isClean: finished && findingCodes.length === 0 });
    const reply = text === sentence ? "unchanged" : JSON.stringify(text);
    if (show) console.log(`  ${JSON.stringify(sentence)} -> ${reply} ${[...faults, ...findingCodes].join(", ")}`);
  }
  const countRows = (isFaulty: boolean, isClean: boolean) =>
    rows.filter((row) => row.isFaulty === isFaulty && row.isClean === isClean).length;
  const detail = `of ${rows.length}, ${target.model.id}`;
  reportMeasurement("Replaced or prompt text, with no finding", countRows(true, true), detail, { atMost: 0 });
  reportMeasurement("Replaced, prompt text or unfinished, and reported", countRows(true, false), detail);
  reportMeasurement("Other replies with a finding", countRows(false, false), detail);
}
