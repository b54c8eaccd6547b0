import { findPartitionPoint } from "../../base/binary-search.ts";
import { findNarrowRange, findBlocks, listTopLevelBlocks, type MarkdownDocument } from "../../markdown/parser.ts";
import { moveSpan, trimSpan, type Span } from "../../markdown/spans.ts";
import { createPassage, getPassageSpan } from "../../passage/passage.ts";
import { hideComments } from "../comments/hide.ts";
import { createRunRequest } from "../create-request.ts";
import type { RunRequest } from "../request.ts";

const MAX_TITLE_CHARS = 200;

/**
 * Returns a function that builds the request for a range of `document`, the note of `request`. With `hasHeading`, the
 * nearest heading above the range is added as read-only context, if it is in the passage.
 */
export function createPartRequestBuilder(request: RunRequest, document: MarkdownDocument, hasHeading: boolean) {
  const range = getPassageSpan(request.passage);
  const topLevelBlocks = listTopLevelBlocks(document);
  const headings = (hasHeading ? findBlocks(document, range) : []).filter(
    ({ kind, containers, from }) => kind === "heading" && containers.length === 0 && from >= range.from,
  );

  function getHeadingTitle(span: Span): string | undefined {
    const { from } = trimSpan(document.text, span);
    const heading = headings[findPartitionPoint(headings, (candidate) => candidate.from > from) - 1];
    if (!heading || heading.to > from) return undefined;
    const { content } = heading;
    const { passage } = hideComments(createPassage(document, content.from, content.to), request.privateSpans);
    return [...passage.text.trim()].slice(0, MAX_TITLE_CHARS).join("");
  }

  function createRequest(span: Span): RunRequest {
    if (span.from === range.from && span.to === range.to) return request;
    // Each reply is parsed in its note. With the whole note, the time for all parts would be quadratic.
    const { from, to } = findNarrowRange(document, span, topLevelBlocks);
    return createRunRequest({
      ...request,
      passage: {
        ...createPassage(document, span.from, span.to),
        noteBefore: document.text.slice(from, span.from),
        noteAfter: document.text.slice(span.to, to),
      },
      privateSpans: request.privateSpans.map((privateSpan) => moveSpan(privateSpan, -from)),
      headingTitle: getHeadingTitle(span),
    });
  }

  // A part is measured and then sent. With one request object for both, its language is detected once.
  let last: (Span & { request: RunRequest }) | undefined;
  return ({ from, to }: Span): RunRequest => {
    if (last?.from !== from || last.to !== to) last = { from, to, request: createRequest({ from, to }) };
    return last.request;
  };
}
