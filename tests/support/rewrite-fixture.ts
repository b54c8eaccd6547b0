/** Runs a rewrite from the selection to the written note, with a scripted model server and a note in memory. */
import { createSuccess } from "../../src/core/base/problem.ts";
import { applyChanges } from "../../src/core/diff/changes.ts";
import { hideComments } from "../../src/core/generation/comments/hide.ts";
import { REPLACE_ACTION } from "../../src/core/generation/outputs/rewrite.ts";
import { findBlocks, findSpans, parseMarkdown } from "../../src/core/markdown/parser.ts";
import { selectPassage, type Passage } from "../../src/core/passage/passage.ts";
import type { NoteWriter } from "../../src/core/runs/note-writer.ts";
import { getUsableReview } from "../../src/core/runs/state.ts";
import type { ScriptedServer } from "./servers/scripted.ts";
import { createSessionFixture } from "./session-fixture.ts";

export interface NoteSelection {
  readonly doc: string;
  readonly anchor: number;
  readonly head: number;
}

/** Parses a note with its selection between ⟦ and ⟧, or its cursor at ‸. */
export function parseMarkedNote(marked: string): NoteSelection {
  const anchor = marked.search(/[⟦‸]/);
  return { doc: marked.replace(/[⟦⟧‸]/g, ""), anchor, head: marked.includes("‸") ? anchor : marked.indexOf("⟧") - 1 };
}

const PROSE_SPAN_KINDS = ["emphasis", "strong", "strikethrough", "highlight", "inline-footnote"];

/** Returns the lower-case words from `from` to `to` that are prose: not in front matter, code, maths or a link. */
export function listProseWords(doc: string, from: number, to: number) {
  const document = parseMarkdown(doc);
  const excludedSpans = [
    ...findBlocks(document, { from, to }).filter(({ kind }) => kind === "code" || kind === "front-matter"),
    ...findSpans(document, { from, to }).filter(({ kind }) => !PROSE_SPAN_KINDS.includes(kind)),
  ];
  return [...doc.matchAll(/(?<![\p{L}\d'’-])\p{Ll}{4,}(?![\p{L}\d'’-])/gu)]
    .map(({ 0: word, index }) => ({ word, from: index, to: index + word.length }))
    .filter((word) => word.from >= from && word.to <= to)
    .filter((word) => !excludedSpans.some((span) => span.from < word.to && word.from < span.to));
}

/** The reply of a model that turns `passage` into `text`. It sees no comments, and trims its reply. */
export const createModelReply = (passage: Passage, text: string): string =>
  hideComments({ ...passage, text }).passage.text.trim();

/** Sends the selection, receives `reply`, and replaces the passage with every change accepted. */
export async function rewriteSelection(server: ScriptedServer, { doc, anchor, head }: NoteSelection, reply: string) {
  const { from, to, passage } = selectPassage(doc, anchor, head);
  let note = doc;
  const writer: NoteWriter = {
    async write(edit) {
      note = applyChanges(doc, [edit.createChange({ noteText: doc, from, to, passage })]);
      return createSuccess(null);
    },
  };
  const { session } = createSessionFixture(server.url, {
    writer,
    parameters: { passage, instruction: "proofread" },
    isPrefetchEnabled: () => false,
  });
  server.reply(reply);
  const { generation } = await session.startAttempt();
  const writeResult = await session.writeResult(REPLACE_ACTION);
  session.dispose();
  return { note, generation, writeResult, findings: getUsableReview(session.getState())?.getFindings() };
}
