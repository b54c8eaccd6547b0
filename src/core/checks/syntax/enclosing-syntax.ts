import type { TextSide } from "../../diff/edited-text.ts";
import type { MarkdownSpan } from "../../markdown/nodes.ts";
import { findSpans } from "../../markdown/parser.ts";
import type { Check } from "../check.ts";
import { findCausingChanges } from "../unmatched-tokens.ts";

/** The kinds whose content is prose, so that the syntax check does not compare it. */
const SPAN_NAMES: Partial<Record<MarkdownSpan["kind"], string>> = {
  wikilink: "link",
  embed: "embed",
  highlight: "highlight",
  strikethrough: "strikethrough",
  "inline-footnote": "footnote",
};

/** Reports a result with a delimiter, such as `]]` or `==`, that closes the syntax around its passage early. */
export const enclosingSyntaxCheck: Check = {
  run(input) {
    function listEnclosingSpans(side: TextSide) {
      const { from, to } = input.range[side];
      return findSpans(input.syntax[side].document, { from, to })
        .filter(({ kind, content }) => kind in SPAN_NAMES && content.from <= from && to <= content.to)
        .map((span) => ({ kind: span.kind, tailLength: span.to - to }));
    }
    const originalSpans = listEnclosingSpans("passage");
    if (originalSpans.length === 0) return [];
    const resultSpans = listEnclosingSpans("result");
    return originalSpans
      .filter(
        ({ kind, tailLength }) => !resultSpans.some((span) => span.kind === kind && span.tailLength === tailLength),
      )
      .map(({ kind }) => ({
        code: "enclosure-broken",
        message: `The result breaks the ${SPAN_NAMES[kind]} around the passage.`,
        changes: findCausingChanges(input, "passage", input.range.passage),
      }));
  },
};
