/** Applies `REJECTION_RULES` to a review. A rejection by a rule is an ordinary rejection, so accepting overrules it. */
import { appendToGroup } from "../base/collections.ts";
import { LINE_BOUNDARY, listRunIndices } from "../checks/rejections/change-runs.ts";
import type { DefaultRejection } from "../checks/rejections/rule.ts";
import { REJECTION_RULES } from "../checks/rejections/rules.ts";
import { getChangeKey, isRewrite, type Change } from "../diff/changes.ts";
import { isPassageVersion } from "./output/passage-version.ts";
import { listAcceptedChanges, setChangesAccepted, type Review } from "./review.ts";

const MAX_QUOTE_CHARS = 40;

const rejectionsByChanges = new WeakMap<Review["getChanges"], readonly DefaultRejection[]>();

/** Maps a change to all that it is coupled with. Half of a line of a translation is no text, so there a line is coupled. */
function indexCoupledChanges({ passage, getChanges, getChangeGroups }: Review): Map<number, readonly number[]> {
  const lines = new Map<number, number[]>();
  if (!isRewrite(passage.text, getChanges()))
    listRunIndices(passage.text, getChanges(), LINE_BOUNDARY).forEach((line, index) =>
      appendToGroup(lines, line, index),
    );
  const coupled = new Map<number, readonly number[]>();
  for (const group of [...lines.values(), ...getChangeGroups()]) {
    const members = [...new Set(group.map((index) => coupled.get(index) ?? [index]))].flat();
    for (const index of members) coupled.set(index, members);
  }
  return coupled;
}

function quoteText(text: string): string {
  const characters = Array.from(text.trim().replace(/\s+/g, " "));
  return `“${characters.slice(0, MAX_QUOTE_CHARS).join("")}${characters.length > MAX_QUOTE_CHARS ? "…" : ""}”`;
}

function describeChanges(text: string, changes: readonly Change[]): string {
  const from = changes[0]?.from ?? 0;
  let [inserted, to] = ["", from];
  for (const change of changes) [inserted, to] = [inserted + text.slice(to, change.from) + change.insert, change.to];
  const removed = text.slice(from, to);
  if (removed.trim() === "") return inserted.trim() === "" ? "a change of spacing" : `adding ${quoteText(inserted)}`;
  return inserted.trim() === "" ? `removing ${quoteText(removed)}` : `${quoteText(removed)} → ${quoteText(inserted)}`;
}

/** Rejecting the changes of such a reply would hide the finding about it, and make the rest look like a clean rewrite. */
const isUnrelatedReply = (review: Review): boolean =>
  !isRewrite(review.passage.text, review.getChanges()) &&
  !isPassageVersion(setChangesAccepted(review, [...review.rejectedIndices], true));

/** Repeats the rules until they reject nothing more: a rejection can take away the new position of a moved term. */
function runRules(review: Review): DefaultRejection[] {
  const { base, passage, getChanges } = review;
  const hasRewrite = base.outputKind === "rewrite" && review.proposedText !== "";
  const rules = hasRewrite ? REJECTION_RULES.filter((rule) => rule.isEnabled(base)) : [];
  const rejections: DefaultRejection[] = [];
  const rejectedIndices = new Set<number>();
  let coupled: ReturnType<typeof indexCoupledChanges> | undefined;
  for (let previousCount = -1; previousCount < rejectedIndices.size;) {
    previousCount = rejectedIndices.size;
    for (const { code, message, changes } of rules.flatMap((rule) =>
      rule.findRejections(base, getChanges(), rejectedIndices),
    )) {
      const newIndices = changes.filter((index) => !rejectedIndices.has(index)).sort((a, b) => a - b);
      if (newIndices.length === 0) continue;
      const groups = (coupled ??= indexCoupledChanges(review));
      const indices = [...new Set(newIndices.map((index) => groups.get(index) ?? [index]))].flat();
      for (const index of indices) rejectedIndices.add(index);
      const description = describeChanges(
        passage.text,
        newIndices.flatMap((index) => getChanges()[index] ?? []),
      );
      rejections.push({ code, message: `Rejected ${description}: ${message}`, changes: indices.sort((a, b) => a - b) });
    }
  }
  if (rejections.length > 0 && isUnrelatedReply(review)) return [];
  return rejections.sort((first, second) => (first.changes[0] ?? 0) - (second.changes[0] ?? 0));
}

function getRuleRejections(review: Review): readonly DefaultRejection[] {
  const rejections = rejectionsByChanges.get(review.getChanges) ?? runRules(review);
  rejectionsByChanges.set(review.getChanges, rejections);
  return rejections;
}

/** Rejects what the rules reject, except the changes that the user has accepted in `previous`, an earlier review. */
export function applyDefaultRejections(review: Review, previous?: Review | null): Review {
  const rejections = getRuleRejections(review);
  if (rejections.length === 0) return review;
  const acceptedKeys = new Set(previous ? listAcceptedChanges(previous).map(getChangeKey) : []);
  const isOverruled = (index: number) => acceptedKeys.has(getChangeKey(review.getChanges()[index] as Change));
  const indices = rejections.flatMap(({ changes }) => (changes.every(isOverruled) ? [] : changes));
  return setChangesAccepted(review, indices, false);
}

/** The rejections by a rule that the user has not overruled, in the order of the passage. */
export function listDefaultRejections(review: Review | null): DefaultRejection[] {
  if (!review || review.rejectedIndices.size === 0) return [];
  return getRuleRejections(review).filter(({ changes }) => changes.some((index) => review.rejectedIndices.has(index)));
}
