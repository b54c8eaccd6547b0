import { findSpans, parseInNote, type MarkdownDocument } from "../../markdown/parser.ts";
import type { Span } from "../../markdown/spans.ts";
import type { Check } from "../check.ts";
import { findCausingChanges, quoteExcerpt } from "../unmatched-tokens.ts";

/** Equal for a heading and each way to link to it: `[[#Packing list]]`, `(#Packing%20list)` and `(#packing-list)`. */
const getAnchorKey = (text: string) =>
  text
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`key=${escapes}`).get("key") ?? "")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

const listHeadings = ({ text, blocks }: MarkdownDocument) =>
  blocks.flatMap(({ kind, content }) =>
    kind === "heading" ? [{ ...content, key: getAnchorKey(text.slice(content.from, content.to)) }] : [],
  );

/** Reports links anywhere in the note to one of its headings that the result renames or removes. */
export const headingLinksCheck: Check = {
  run(input) {
    const { passage, syntax, edited, range } = input;
    const keptKeys = new Set(listHeadings(syntax.result.document).map(({ key }) => key));
    const removed = new Map<string, Span>(
      listHeadings(syntax.passage.document).flatMap((heading) =>
        keptKeys.has(heading.key) ? [] : [[heading.key, heading]],
      ),
    );
    if (removed.size === 0) return [];
    const { document: note } = parseInNote({
      ...passage,
      text: edited.result.slice(range.result.from, range.result.to),
    });
    for (const { key } of listHeadings(note)) removed.delete(key);
    return findSpans(note).flatMap((link) => {
      const keys = link.target?.startsWith("#") ? link.target.split("#").map(getAnchorKey) : [];
      const heading = keys.map((key) => key && removed.get(key)).find(Boolean);
      if (!heading) return [];
      const message = `The link ${quoteExcerpt(note.text, link)} points to the heading ${quoteExcerpt(edited.passage, heading)}, which is gone.`;
      return [{ code: "link-broken", message, changes: findCausingChanges(input, "passage", heading) }];
    });
  },
};
