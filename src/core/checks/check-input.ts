import { memoizeByObject } from "../base/memoize.ts";
import { alignSegments, type Alignment } from "../diff/alignment/alignment.ts";
import { splitBlocks, type Segment } from "../diff/alignment/segments.ts";
import type { Change } from "../diff/changes.ts";
import { createEditedText, type BySide, type EditedText } from "../diff/edited-text.ts";
import { narrowNote, type TextInNote } from "../markdown/parser.ts";
import { moveSpan, type Span } from "../markdown/spans.ts";
import { scanSyntax, type SyntaxScan } from "../markdown/syntax.ts";
import type { Passage } from "../passage/passage.ts";
import { DEFAULT_EXPECTED_CHANGES, type ExpectedChange } from "../skills/expected-changes.ts";

/** A proposed edit. The result is `passage` with every change applied whose index is not in `rejectedIndices`. */
export interface CheckRequest {
  readonly passage: Passage;
  readonly changes: readonly Change[];
  readonly rejectedIndices?: ReadonlySet<number>;
  /** The default is `DEFAULT_EXPECTED_CHANGES`. */
  readonly expectedChanges?: readonly ExpectedChange[];
  /** What was sent to the model besides the passage. */
  readonly promptText?: string;
  /** For a run in parts, the ascending range in `passage.text` of each part that is sent. */
  readonly partSpans?: readonly Span[];
  /** The `SentenceEdit.key` of each edit whose meaning a model found changed. */
  readonly changedMeaningKeys?: readonly string[];
}

/** Computed once for each request and shared by all checks. Every offset refers to the texts of `edited`. */
export interface CheckInput {
  readonly passage: Passage;
  /** Each side with the part of the note that decides how it is parsed. There is at least one accepted change. */
  readonly edited: EditedText;
  /** The passage and the result themselves. */
  readonly range: BySide<Span>;
  readonly syntax: BySide<SyntaxScan>;
  /** The blocks within `range`, clipped to it. */
  readonly blocks: BySide<readonly Segment[]>;
  readonly alignment: Alignment;
  /** Without `typography`, which no check reports. Empty if the skill only corrects. */
  readonly expectedChanges: ReadonlySet<ExpectedChange>;
  readonly promptText: string;
  /** The range of each part on the passage's side. A single request has one part. */
  readonly partSpans: readonly Span[];
  readonly changedMeaningKeys: ReadonlySet<string>;
}

/** Text inside code or front matter is compared by itself. In its note it would be one token that every edit changes. */
export function getParseContext(passage: Passage): TextInNote {
  const isEmbedded = ["verbatim", "value", "properties"].includes(passage.blockContext);
  return isEmbedded || passage.noteBefore + passage.noteAfter === ""
    ? { noteBefore: "", text: passage.text, noteAfter: "" }
    : narrowNote(passage);
}

/** Whether the skill may turn tables into other blocks, and has left no row behind. */
export const hasConvertedTables = ({ expectedChanges, syntax, range }: CheckInput): boolean =>
  expectedChanges.has("structure") && !syntax.result.prose.slice(range.result.from, range.result.to).includes("|");

function parseSide({ noteBefore, text, noteAfter }: TextInNote) {
  const range = { from: noteBefore.length, to: noteBefore.length + text.length };
  const syntax = scanSyntax(noteBefore + text + noteAfter);
  return { range, syntax, blocks: splitBlocks(syntax.document, range) };
}

/** The passage's side is the same for every choice of accepted changes. */
const parsePassage = memoizeByObject((passage: Passage) => {
  const context = getParseContext(passage);
  return { context, side: parseSide(context) };
});

export function createCheckInput(request: CheckRequest): CheckInput {
  const { passage, changes, expectedChanges = DEFAULT_EXPECTED_CHANGES, promptText = "", partSpans = [] } = request;
  const { context, side: before } = parsePassage(passage);
  const start = before.range.from;
  const edited = createEditedText(
    before.syntax.document.text,
    changes.map(({ from, to, insert }) => ({ from: from + start, to: to + start, insert })),
    request.rejectedIndices,
  );
  const after = parseSide({
    ...context,
    text: edited.result.slice(start, edited.result.length - context.noteAfter.length),
  });
  const blocks = { passage: before.blocks, result: after.blocks };
  return {
    passage,
    edited,
    range: { passage: before.range, result: after.range },
    syntax: { passage: before.syntax, result: after.syntax },
    blocks,
    alignment: alignSegments(blocks, { isTranslation: expectedChanges.includes("language") }),
    expectedChanges: new Set(expectedChanges.filter((change) => change !== "typography")),
    promptText,
    changedMeaningKeys: new Set(request.changedMeaningKeys),
    partSpans: partSpans.length > 0 ? partSpans.map((span) => moveSpan(span, start)) : [before.range],
  };
}
