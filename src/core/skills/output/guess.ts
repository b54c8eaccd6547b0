/** Guesses, offline, the output kind of a skill that declares none. */
import { memoizeByObject } from "../../base/memoize.ts";
import type { Skill } from "../skill.ts";
import { getCues } from "./cues.ts";
import type { OutputKind } from "./kind.ts";

/** A description states the task first. What follows lists triggers and neighbouring skills. */
const FIRST_SENTENCE = /^[^]{12,300}?(?:[.!?](?=\s|$)|[。！])|^[^]{0,300}/;
/** The rest of a sentence that says what the skill does not do. */
const NEGATED_CLAUSE =
  /\b(?:not|never|without|don't|nicht|ohne|sans|sin|sem)\b[^.;:\n]*|(?:^|\s)(?:не|без) [^.;:\n]*|不[要做会适用负改是包][^。；，\n]*/g;
/** The same in Japanese and Korean, where the negation ends the clause. */
const NEGATED_TOPIC =
  /(?:^|[。、.,\n])[^。、.,\n]{1,40}(?:は(?:しない|行わない|使わない|対象外|除く)|[은는] \S{1,6}지 않)/g;
const MAX_DESCRIPTION_CHARS = 1500;
const BODY_OPENING_CHARS = 600;
const BODY_SAMPLE_CHARS = 8000;
/** How much a cue counts in the name, the first sentence, the rest of the description and the opening of the body. */
const FIELD_WEIGHTS = { name: 3, task: 3, triggers: 1, opening: 1 };
/** The weight of editing that follows another kind's cue: as the topic of a review or a guide, or as a second task. */
const SECONDARY_WEIGHTS = { topic: 0.3, other: 0.6 };
/** Skills that rewrite also speak of writing and reviewing, while few others speak of rewriting. */
const REWRITE_WEIGHT = 1.5;
/** The score of the kind that applies without cues. One cue outside the name and the first sentence is less. */
const DEFAULT_KIND_SCORE = 2;
/** Skills are named in English in most languages. These names are those of a style guide or of its editor. */
const STYLE_NAME = /(?:^|[ _-])(?:prose|voice|tone|style|editor|editing)(?:$|[ _-])/;
const STYLE_NAME_SCORE = 1.5;
/** A field that the task names later than this is not its object. */
const MAX_OBJECT_OFFSET = 50;
/** A procedure of this size that hardly mentions editing is not about editing. */
const MIN_PROCEDURE = { chars: 1200, headings: 3 };
const MIN_EDITING_CUES_PER_CHAR = 1 / 500;

type CueScores = Record<OutputKind, number>;

const normalizeText = (text: string): string =>
  text.toLowerCase().replace(NEGATED_CLAUSE, " ").replace(NEGATED_TOPIC, " ");

const listOffsets = (cues: RegExp, text: string): number[] => Array.from(text.matchAll(cues), ({ index }) => index);

/** Each kind scores for having a cue in `text`, more for a second, and more for having the first of all. */
function scoreField(text: string): CueScores {
  const cues = getCues();
  const findWithObject = (verbs: RegExp, objects: RegExp) => (text.search(objects) < 0 ? [] : listOffsets(verbs, text));
  const rewriteOffsets = listOffsets(cues.rewrite, text);
  const qualityOffsets = listOffsets(cues.proseQuality, text);
  const offsets = {
    rewrite: [...rewriteOffsets, ...qualityOffsets, ...findWithObject(cues.edit, cues.prose)],
    feedback: listOffsets(cues.feedback, text),
    document: listOffsets(cues.document, text),
    properties: findWithObject(cues.propertyField, cues.fill),
  };
  const firstOffset = Math.min(...Object.values(offsets).flat());
  const score = (own: readonly number[]) =>
    own.length === 0 ? 0 : 1 + (own.length > 1 ? 0.25 : 0) + (own.includes(firstOffset) ? 0.5 : 0);
  // In "Review the text and suggest how to improve it", the editing is the writer's.
  const isEditingSecondary = rewriteOffsets.length === 0 && !offsets.rewrite.includes(firstOffset);
  const secondaryWeight =
    SECONDARY_WEIGHTS[qualityOffsets.length === 0 && offsets.feedback.includes(firstOffset) ? "topic" : "other"];
  const rewriteWeight =
    text.search(cues.creation) === 0 ? SECONDARY_WEIGHTS.topic : isEditingSecondary ? secondaryWeight : 1;
  return {
    rewrite: score(offsets.rewrite) * rewriteWeight,
    feedback: score(offsets.feedback),
    document: score(offsets.document),
    // "Generate tags" has a cue for a document too, and its object decides.
    properties: offsets.properties.some((offset) => offset < MAX_OBJECT_OFFSET) ? 2 : 0,
  };
}

/** Whether `body` is a long procedure in sections that is about something else than editing prose. */
function isOtherProcedure(body: string): boolean {
  if (body.length < MIN_PROCEDURE.chars || body.split("\n#").length <= MIN_PROCEDURE.headings) return false;
  const { rewrite, proseQuality, prose } = getCues();
  const countCues = (cues: RegExp) => listOffsets(cues, body).length;
  return countCues(rewrite) + countCues(proseQuality) + countCues(prose) / 2 < MIN_EDITING_CUES_PER_CHAR * body.length;
}

/** Splits the description, in lower case and without what the skill does not do, after its first sentence. */
export function splitDescription({ description }: Skill): { task: string; triggers: string } {
  const text = normalizeText(description.slice(0, MAX_DESCRIPTION_CHARS));
  const task = FIRST_SENTENCE.exec(text)?.[0] ?? "";
  return { task, triggers: text.slice(task.length) };
}

const classifySkill = memoizeByObject((skill: Skill): { kind: OutputKind } => {
  const body = skill.body.slice(0, BODY_SAMPLE_CHARS).toLowerCase();
  const fields = {
    name: skill.name.slice(skill.name.indexOf(":") + 1).toLowerCase(),
    ...splitDescription(skill),
    opening: normalizeText(body.slice(0, BODY_OPENING_CHARS)),
  };
  const totals: CueScores = { rewrite: 0, properties: 0, feedback: 0, document: 0 };
  const kinds = Object.keys(totals) as OutputKind[];
  for (const field of Object.keys(fields) as (keyof typeof fields)[]) {
    const scores = scoreField(fields[field]);
    for (const kind of kinds) totals[kind] += FIELD_WEIGHTS[field] * scores[kind];
  }
  if (STYLE_NAME.test(fields.name)) totals.rewrite += STYLE_NAME_SCORE;
  totals.rewrite *= REWRITE_WEIGHT;
  totals[isOtherProcedure(body) ? "document" : "rewrite"] += DEFAULT_KIND_SCORE;
  return { kind: kinds.reduce((best, kind) => (totals[kind] > totals[best] ? kind : best)) };
});

/** A skill that gives no sign is a rewrite, and so is one that declares what it changes in a passage. */
export const guessOutputKind = (skill: Skill): OutputKind =>
  skill.declaredChanges || skill.keepsSyntax ? "rewrite" : classifySkill(skill).kind;
