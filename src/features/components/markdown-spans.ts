import { setIcon } from "obsidian";
import type { MarkdownSpan } from "../../core/markdown/nodes.ts";
import type { Span } from "../../core/markdown/spans.ts";

/** A deeper span is rendered as its source, since the browser's layout recurses for each level. */
const MAX_SPAN_DEPTH = 16;

const EMPHASIS_TAGS = { emphasis: "em", strong: "strong", strikethrough: "s", highlight: "mark" } as const;

/** The inline content of one block or table cell. */
export interface InlineContent {
  readonly text: string;
  /** Ascending, with an enclosing span before those inside it. */
  readonly spans: readonly MarkdownSpan[];
  /** Returns the text of `range` without the margin of its continuation lines. */
  readonly readText: (range: Span) => string;
}

/** Renders `span`. Returns the element for its content if that is Markdown, and null if the span is complete. */
function renderSpan(parent: HTMLElement, span: MarkdownSpan, { text, readText }: InlineContent): HTMLElement | null {
  const [source, content] = [text.slice(span.from, span.to), () => readText(span.content)];
  const createLink = (title = span.target ?? "") => parent.createSpan({ cls: "skill-runner-markdown-link", title });
  switch (span.kind) {
    case "emphasis":
    case "strong":
    case "strikethrough":
    case "highlight":
      return parent.createEl(EMPHASIS_TAGS[span.kind]);
    case "link":
    case "reference-link":
      return createLink();
    case "wikilink":
    case "url":
      createLink().setText(content());
      break;
    case "tag":
      createLink().setText(source);
      break;
    case "embed":
    case "image":
    case "reference-image": {
      const placeholder = parent.createSpan({ cls: "skill-runner-markdown-embed" });
      setIcon(placeholder.createSpan({ attr: { "aria-hidden": "true" } }), span.kind === "embed" ? "file" : "image");
      placeholder.appendText([...new Set([content(), span.target])].filter(Boolean).join(" · "));
      break;
    }
    case "code":
      parent.createEl("code", { text: content() });
      break;
    case "html":
      if (/^<br ?\/?>$/i.test(source)) parent.createEl("br");
      else parent.createEl("code", { text: readText(span) });
      break;
    case "maths":
    case "template":
      parent.createEl("code", { text: readText(span) });
      break;
    case "comment":
    case "html-comment":
    case "block-id":
      parent.createSpan({ cls: "skill-runner-markdown-comment", text: readText(span) });
      break;
    case "task": {
      const checkbox = parent.createEl("input", { type: "checkbox", attr: { disabled: "", "aria-label": source } });
      checkbox.checked = content() !== " ";
      break;
    }
    case "callout":
      parent.createSpan({ cls: "skill-runner-markdown-callout", text: content() });
      break;
    case "footnote":
      parent.createEl("sup", { text: content() });
      break;
    case "escape":
      parent.appendText(content());
      break;
    case "hard-break":
      break;
    default:
      parent.appendText(readText(span));
  }
  return null;
}

/** Renders `range` of `content` with its spans. */
export function renderSpans(parent: HTMLElement, range: Span, content: InlineContent): void {
  const { spans, readText } = content;
  let spanIndex = 0;

  function renderRange(el: HTMLElement, { from, to }: Span, depth: number): void {
    let offset = from;
    for (let span = spans[spanIndex]; span && span.from < to; span = spans[spanIndex]) {
      spanIndex++;
      // The span is part of one that has been rendered as text.
      if (span.from < offset || span.to > to || depth > MAX_SPAN_DEPTH) continue;
      el.appendText(readText({ from: offset, to: span.from }));
      const contentEl = renderSpan(el, span, content);
      if (contentEl) renderRange(contentEl, span.content, depth + 1);
      offset = span.to;
    }
    el.appendText(readText({ from: offset, to }));
  }

  renderRange(parent, range, 0);
}
