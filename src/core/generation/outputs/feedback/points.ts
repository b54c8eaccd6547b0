/** Groups a reply into points. The result is derived from the passage and the reply's text, and is never stored. */
import { parseMarkdown, type MarkdownDocument } from "../../../markdown/parser.ts";
import type { Span } from "../../../markdown/spans.ts";
import type { Passage } from "../../../passage/passage.ts";
import { findQuotations, isAnchored, type Quotation } from "./quotations.ts";
import { splitReplyUnits, type ReplyUnit } from "./reply-units.ts";
import { markSuggestions } from "./suggestions.ts";

/** A part of a reply. The entries of a reply have all its text, in order. */
export interface FeedbackEntry {
  /** False for a title, an introduction to the points that follow, and a rule. */
  readonly isPoint: boolean;
  readonly markdown: string;
  /** The Markdown of the title that this point shares with others, or "". */
  readonly category: string;
  readonly quotations: readonly Quotation[];
}

/** A point, with the offsets of one of its quotations in the passage's text. */
export interface FeedbackComment extends Span {
  readonly text: string;
}

interface UnitGroup {
  readonly units: ReplyUnit[];
  readonly labels: Set<string>;
  hasAnchor: boolean;
}

const hasAnchor = (unit?: ReplyUnit) => unit?.quotations.some(isAnchored) ?? false;
const isIntroduction = (unit?: ReplyUnit) => unit !== undefined && /[:：][*_]*$/.test(unit.markdown.slice(-4));

/** Returns the labels that occur repeatedly. They name the fields of a point, such as its quotation and its fix. */
function findFieldLabels(units: readonly ReplyUnit[]): Set<string> {
  const labels = new Set<string>();
  const repeatedLabels = new Set<string>();
  for (const { label } of units) if (label) (labels.has(label) ? repeatedLabels : labels).add(label);
  return repeatedLabels;
}

/** Groups the units between two titles or rules into points. */
function groupUnits(units: readonly ReplyUnit[], title: ReplyUnit | undefined, fieldLabels: Set<string>): UnitGroup[] {
  const excerptsFollowComments = units.at(-1)?.kind === "excerpt" && hasAnchor(units.at(-1)) && !hasAnchor(units[0]);
  const lastItemIndex = units.map(({ kind }) => kind).lastIndexOf("item");

  function continuesGroup(group: UnitGroup, unit: ReplyUnit, index: number): boolean {
    const [first, previous, next] = [group.units[0], units[index - 1], units[index + 1]];
    if (unit.kind === "row" || first?.kind === "row") return false;
    if (hasAnchor(title) && !hasAnchor(unit)) return true;
    if (fieldLabels.has(unit.label))
      return !group.labels.has(unit.label) && (group.labels.size > 0 || title !== undefined || !hasAnchor(unit));
    if (unit.kind === "excerpt") {
      if (isIntroduction(previous) || excerptsFollowComments || previous?.kind === "item") return true;
      return title !== undefined && !(group.hasAnchor && hasAnchor(unit));
    }
    if (unit.kind === "item") return first?.kind !== "item" && group.hasAnchor && !hasAnchor(unit);
    if (previous?.kind === "title") return true;
    if (previous?.kind === "excerpt" && !excerptsFollowComments && !(hasAnchor(unit) && group.units.length > 1))
      return true;
    if (isIntroduction(unit) && next?.kind === "excerpt") return !hasAnchor(next) && !hasAnchor(unit);
    if (first?.kind === "item") return index < lastItemIndex && !isIntroduction(unit);
    return title !== undefined && !excerptsFollowComments && !(group.hasAnchor && hasAnchor(unit));
  }

  const groups: UnitGroup[] = [];
  units.forEach((unit, index) => {
    let group = groups.at(-1);
    if (!group || !continuesGroup(group, unit, index))
      groups.push((group = { units: [], labels: new Set(), hasAnchor: false }));
    group.units.push(unit);
    group.hasAnchor ||= hasAnchor(unit);
    if (fieldLabels.has(unit.label)) group.labels.add(unit.label);
  });
  return groups;
}

function createEntry(units: readonly ReplyUnit[], category = ""): FeedbackEntry {
  const quotations = units.flatMap((unit) => unit.quotations);
  const isContext = (unit: ReplyUnit) =>
    unit.kind === "title" || unit.kind === "rule" || (unit.kind === "paragraph" && isIntroduction(unit));
  const getSeparator = ({ kind }: ReplyUnit, index: number) =>
    index === 0 ? "" : kind === "item" && units[index - 1]?.kind === "item" ? "\n" : "\n\n";
  return {
    isPoint: quotations.some(isAnchored) || !units.every(isContext),
    markdown: units.map((unit, index) => getSeparator(unit, index) + unit.markdown).join(""),
    category,
    quotations,
  };
}

/** A title belongs to the point below it if that is the only one, or if the title quotes the passage. */
function createSectionEntries(title: ReplyUnit | undefined, groups: readonly UnitGroup[]): FeedbackEntry[] {
  if (!title) return groups.map(({ units }) => createEntry(units));
  const joinedCount = groups.length === 1 || hasAnchor(title) ? 1 : 0;
  return [
    createEntry([title, ...groups.slice(0, joinedCount).flatMap(({ units }) => units)]),
    ...groups.slice(joinedCount).map(({ units }) => createEntry(units, title.markdown)),
  ];
}

/** Some models put their whole reply in a fence. */
function parseReplyDocument(replyText: string): MarkdownDocument {
  const document = parseMarkdown(replyText, { isBody: true });
  const [block] = document.blocks;
  const isFenced = document.blocks.length === 1 && ["markdown", "md"].includes(block?.fence?.info.trim() ?? "");
  return block && isFenced
    ? parseMarkdown(replyText.slice(block.content.from, block.content.to), { isBody: true })
    : document;
}

/** Splits `replyText` into entries, and anchors their quotations in `passage`, outside its `gaps`. */
export function parseFeedback(passage: Passage, replyText: string, gaps: readonly Span[] = []): FeedbackEntry[] {
  const reply = parseReplyDocument(replyText);
  const units = splitReplyUnits(reply, findQuotations(reply, passage, gaps));
  const fieldLabels = findFieldLabels(units);
  const sections: { opening?: ReplyUnit; body: ReplyUnit[] }[] = [{ body: [] }];
  for (const unit of units) {
    // A title such as "**Fix:**" that recurs in each point opens no section.
    if (unit.kind === "rule" || (unit.kind === "title" && !fieldLabels.has(unit.label)))
      sections.push({ opening: unit, body: [] });
    else sections.at(-1)?.body.push(unit);
  }
  return sections.flatMap(({ opening, body }) => {
    const title = opening?.kind === "title" ? opening : undefined;
    const entries = createSectionEntries(title, groupUnits(body, title, fieldLabels)).map((entry) => ({
      ...entry,
      quotations: markSuggestions(reply.text, entry.quotations),
    }));
    return opening && !title ? [createEntry([opening]), ...entries] : entries;
  });
}

/** One comment for each quotation that the passage has. Repeated quotations of repeated text take its occurrences in turn. */
export function listFeedbackComments(passage: Passage, replyText: string): FeedbackComment[] {
  const usedOffsets = new Set<number>();
  return parseFeedback(passage, replyText).flatMap(({ markdown, quotations }) => {
    const rangesByKey = new Map<string, Span>();
    for (const { ranges } of quotations) {
      const range = ranges.find(({ from }) => !usedOffsets.has(from)) ?? ranges[0];
      if (range) rangesByKey.set(`${range.from} ${range.to}`, range);
    }
    return Array.from(rangesByKey.values(), ({ from, to }) => {
      usedOffsets.add(from);
      return { from, to, text: markdown };
    });
  });
}
