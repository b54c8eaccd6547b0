/** `api.run`, for Templater, QuickAdd, other scripts and Obsidian's command line. It returns the result and writes nothing. */
import * as z from "zod/mini";
import {
  createError,
  createFailure,
  createSuccess,
  getErrorMessage,
  type Problem,
  type Result,
} from "../../../core/base/problem.ts";
import { listSourceProblems } from "../../../core/generation/sources/load-sources.ts";
import { listDefaultLinks } from "../../../core/generation/sources/source-links.ts";
import { parseRunnableNote, runNoteAttempt } from "../../../core/runs/batch/run-note.ts";
import { describeRunResult, type RunResultFields } from "../../../core/runs/output/run-result.ts";
import { OUTPUT_KINDS } from "../../../core/skills/output/kind.ts";
import { getOutputKind } from "../../../core/skills/settings.ts";
import { createVaultNoteStore } from "../../../hosts/obsidian/vault-note-store.ts";
import { prepareJob, type JobEnvironment } from "./job.ts";

const optionsSchema = z.strictObject({
  skill: z.optional(z.string()),
  text: z.optional(z.string()),
  path: z.optional(z.string()),
  instruction: z.optional(z.string()),
  output: z.optional(z.enum(OUTPUT_KINDS)),
  sources: z.optional(z.array(z.string())),
  signal: z.optional(z.custom<AbortSignal>((value) => typeof (value as AbortSignal | null)?.aborted === "boolean")),
});

export type ApiRunOptions = z.infer<typeof optionsSchema>;

/** The fields of the command line's `run --json`. */
export interface ApiRunResult extends RunResultFields {
  readonly problems: readonly Problem[];
}

const USAGE = `api.run takes { skill?, text or path, instruction?, output?: ${OUTPUT_KINDS.join(" | ")}, sources?: string[], signal? }.`;

function parseOptions(input: unknown): Result<ApiRunOptions> {
  const parsed = optionsSchema.safeParse(input);
  if (!parsed.success) {
    const names = parsed.error.issues.flatMap((issue) =>
      issue.code === "unrecognized_keys" ? issue.keys : issue.path.slice(0, 1),
    );
    return createFailure(
      "usage",
      `Invalid ${names.length > 0 ? `option "${String(names[0])}"` : "argument"}. ${USAGE}`,
    );
  }
  return (parsed.data.text === undefined) === (parsed.data.path === undefined)
    ? createFailure("usage", `Give either "text" or "path". ${USAGE}`)
    : createSuccess(parsed.data);
}

const createFailedResult = (problem: Problem, { text = "", output = "rewrite" }: ApiRunOptions = {}): ApiRunResult => ({
  status: "failed",
  text,
  changes: [],
  output,
  reply: "",
  comments: [],
  problems: [problem],
});

/** `path` is relative to the vault, or a link such as `Note`. */
function readNote({ host: { app } }: JobEnvironment, path: string): Promise<Result<string>> | Result<string> {
  const file = app.vault.getFileByPath(path) ?? app.metadataCache.getFirstLinkpathDest(path, "");
  return file?.extension === "md"
    ? createVaultNoteStore(app).read(file.path)
    : createFailure("no-note", `The vault has no note "${path}".`, path);
}

async function runSkill(
  environment: JobEnvironment,
  options: ApiRunOptions,
  unloadSignal: AbortSignal,
): Promise<ApiRunResult> {
  const { skill: skillName = null, instruction = "", path, signal } = options;
  const source = path === undefined ? createSuccess(options.text ?? "") : await readNote(environment, path);
  if (!source.ok) return createFailedResult(source.problem, options);
  const fail = (problem: Problem) => createFailedResult(problem, { ...options, text: source.value });
  const noteFile = parseRunnableNote(source.value, instruction);
  if (!noteFile.ok) return fail(noteFile.problem);
  const skill = await environment.loadSkill(skillName);
  if (!skill.ok) return fail({ ...skill.problem, message: `There is no skill called "${skillName}".` });
  const { skills } = environment.host.store.get();
  // A script may pass on a model's text, so a link in `instruction` sends no note.
  const defaultLinks = listDefaultLinks(skill.value, skills, noteFile.value.passage).map(({ link }) => link);
  const sourceLinks = [...defaultLinks.filter(Boolean), ...(options.sources ?? [])];
  const outputKind = getOutputKind(skill.value, skills, options.output);
  const job = { skillName, instruction, outputKind, sourceLinks, overrides: {} };
  const prepared = await prepareJob(environment, job, environment.scheduler);
  if (!prepared.ok) return fail(prepared.problem);

  const session = prepared.value.createSession(noteFile.value);
  const signals = [unloadSignal, ...(signal ? [signal] : [])];
  const { generation } = await runNoteAttempt(noteFile.value, session, { signals });
  session.dispose();
  const state = session.getState();
  const { fields, problems } = describeRunResult(noteFile.value, state, generation);
  const inputProblems = [...(state.resolution?.problems ?? []), ...listSourceProblems(state.input.sources)];
  return { ...fields, problems: [...inputProblems, ...problems] };
}

/** Never rejects: a failure is a result with the status `failed`, whose `text` is the input. */
export async function runFromScript(
  environment: JobEnvironment,
  input: unknown,
  unloadSignal: AbortSignal,
): Promise<ApiRunResult> {
  const options = parseOptions(input);
  if (!options.ok) {
    const { text } = z.catch(z.object({ text: z.string() }), { text: "" }).parse(input);
    return createFailedResult(options.problem, { text });
  }
  return runSkill(environment, options.value, unloadSignal).catch((error) =>
    createFailedResult(createError("internal", getErrorMessage(error)), options.value),
  );
}

/** The handler has one output and no exit code, so problems follow the text, and a failure has only its problems. */
export function formatCliResult({ status, output, text, reply, problems }: ApiRunResult): string {
  const lines = problems
    .filter(({ severity }) => severity !== "info")
    .map(({ severity, message }) => `${severity}: ${message}`);
  const body = status === "ready" ? (output === "feedback" || output === "document" ? reply : text) : "";
  return [body, lines.join("\n")].filter(Boolean).join("\n\n");
}
