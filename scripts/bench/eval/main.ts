import { join } from "node:path";
import { parseArgs } from "node:util";
import { parseArguments } from "../../../src/cli/arguments.ts";
import { createCliEndpoint } from "../../../src/cli/endpoint.ts";
import { getErrorMessage, type Result } from "../../../src/core/base/problem.ts";
import { resolveTarget, type ModelTarget } from "../../../src/core/generation/target.ts";
import { PROVIDER_KINDS, type Endpoint } from "../../../src/core/providers/connection.ts";
import { createNodeEndpoint } from "../../node-endpoint.ts";
import { createNodeHost } from "../../node-host.ts";
import { SMOLLM_SIZES, startTrainedOllama } from "../../ollama/hugging-face.ts";
import { CACHE_DIRECTORY } from "../../ollama/install.ts";
import { reportMeasurement } from "../measure.ts";
import { createCaseRequest, runBaseline, runProduct } from "./attempts.ts";
import type { EvalCase } from "./case.ts";
import { scoreCorrections } from "./corrections.ts";
import { HELD_OUT_CASES } from "./held-out.ts";
import { scoreMeaning } from "./meaning.ts";
import { cacheResponses } from "./response-cache.ts";
import { EVAL_FAULTS, findFaults, type EvalFault } from "./score.ts";
import { scoreSentences } from "./sentences.ts";
import { TUNING_CASES } from "./tuning.ts";

const USAGE = `Usage: npm run eval -- [DATA_DIR] [--sentences | --corrections COUNT | --meaning COUNT] [--held-out] [--no-baseline] [--show] [--fresh]
         [--size ${SMOLLM_SIZES.join("|")}] | [--provider ${PROVIDER_KINDS.join("|")}] [--base-url URL] [--model ID] [--output-limit N]`;

const OPTIONS = {
  "held-out": { type: "boolean" },
  sentences: { type: "boolean" },
  corrections: { type: "string" },
  meaning: { type: "string" },
  "no-baseline": { type: "boolean" },
  show: { type: "boolean" },
  fresh: { type: "boolean" },
  size: { type: "string", default: "3B" },
  provider: { type: "string" },
  "base-url": { type: "string" },
  model: { type: "string" },
  "output-limit": { type: "string" },
} as const;

const CONNECTION_OPTIONS = ["provider", "base-url", "model", "output-limit"] as const;

/** In tokens: several times the longest usable reply. It truncates a small model's runaway replies under both prompts. */
const SMALL_MODEL_OUTPUT_LIMIT = 160;

function unwrapResult<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.problem.message);
  return result.value;
}

async function scoreCases(
  cases: readonly EvalCase[],
  target: ModelTarget,
  dataDirectory: string | undefined,
  { show, hasBaseline }: { show: boolean; hasBaseline: boolean },
) {
  const unusableCounts: number[] = [];
  const runners = { ...(hasBaseline && { "Plain prompt": runBaseline }), "Skill Runner": runProduct };
  for (const [name, runAttempt] of Object.entries(runners)) {
    const faultsByCase: EvalFault[][] = [];
    for (const evalCase of cases) {
      const request = await createCaseRequest(evalCase, dataDirectory);
      if (!request) continue;
      const { finished, text, prompt } = await runAttempt(request, target);
      const faults = findFaults(evalCase, finished, text, prompt);
      faultsByCase.push(faults);
      if (show) console.log(`  ${evalCase.skill}, ${faults.join(" and ") || "usable"}: ${JSON.stringify(text)}`);
    }
    const unusableCount = faultsByCase.filter((faults) => faults.length > 0).length;
    const faultCounts = EVAL_FAULTS.map(
      (fault) => `${fault} ${faultsByCase.filter((faults) => faults.includes(fault)).length}`,
    );
    reportMeasurement(
      `${name}, unusable first attempts`,
      unusableCount,
      `of ${faultsByCase.length}: ${faultCounts.join(", ")}`,
    );
    unusableCounts.push(unusableCount);
  }
  if (!hasBaseline) return;
  const [baselineCount = 0, productCount = 0] = unusableCounts;
  reportMeasurement(
    "Unusable first attempts, ratio",
    productCount === 0 ? 0 : productCount / baselineCount,
    target.model.id,
    { atMost: 0.15 },
  );
}

async function runEvaluation(): Promise<void> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const size = SMOLLM_SIZES.find((candidate) => candidate === values.size);
  // The connection's flags are those of `skill-runner run`.
  const flags = CONNECTION_OPTIONS.flatMap((name) => (values[name] === undefined ? [] : [`--${name}=${values[name]}`]));
  const cliArguments = parseArguments(parseArgs, ["run", "any", ...flags]);
  if (!size || !cliArguments.ok || typeof cliArguments.value === "string" || positionals.length > 1)
    throw new Error(USAGE);
  const [dataDirectory] = positionals;
  if ((values.sentences || values.corrections || values.meaning) && !dataDirectory)
    throw new Error(
      "--sentences, --corrections and --meaning need DATA_DIR, which holds prose/{cweb,jfleg,meaning}.jsonl.",
    );
  if (!dataDirectory) console.log("With no DATA_DIR, the passages for public skills are left out.");

  const evaluateEndpoint = async (endpoint: Endpoint) => {
    const target = unwrapResult(
      await resolveTarget(values.fresh ? endpoint : cacheResponses(endpoint, join(CACHE_DIRECTORY, "eval"))),
    );
    const show = values.show ?? false;
    if (values.sentences && dataDirectory) return scoreSentences(target, dataDirectory, show);
    if (values.meaning && dataDirectory)
      return scoreMeaning(target, dataDirectory, {
        count: Number(values.meaning),
        isHeldOut: values["held-out"] ?? false,
      });
    if (values.corrections && dataDirectory)
      return scoreCorrections(target, dataDirectory, {
        count: Number(values.corrections),
        isHeldOut: values["held-out"] ?? false,
        show,
      });
    const cases = values["held-out"] ? HELD_OUT_CASES : TUNING_CASES;
    await scoreCases(cases, target, dataDirectory, { show, hasBaseline: !values["no-baseline"] });
  };
  if (values.provider ?? values["base-url"] ?? values.model) {
    return evaluateEndpoint(unwrapResult(createCliEndpoint(createNodeHost("", process.env), cliArguments.value)));
  }
  await using ollama = await startTrainedOllama(size, console.error);
  const connection = { kind: "ollama", baseUrl: ollama.url, model: ollama.model } as const;
  const outputLimit = cliArguments.value.numbers["output-limit"] ?? SMALL_MODEL_OUTPUT_LIMIT;
  await evaluateEndpoint(createNodeEndpoint({ ...connection, outputLimit }));
}

try {
  await runEvaluation();
} catch (error) {
  console.error(getErrorMessage(error));
  process.exitCode = 1;
}
