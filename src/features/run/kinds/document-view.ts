import { formatCount } from "../../../core/base/format.ts";
import { countWords } from "../../../core/diff/words.ts";
import { parseCanvas } from "../../../core/generation/outputs/document/canvas.ts";
import { parseDocumentFile, type DocumentFile } from "../../../core/generation/outputs/document/file.ts";
import type { Review } from "../../../core/runs/review.ts";
import { renderMarkdown } from "../../components/markdown-view.ts";
import { renderMessage } from "../../components/message.ts";
import { renderAside } from "../preview/text-view.ts";
import { renderCanvas } from "./canvas-view.ts";
import type { KindView } from "./kind-view.ts";

const filesByReview = new WeakMap<Review, DocumentFile>();

/** The file that the result of `review` is saved as. It is parsed once for each review. */
export function getDocumentFile(review: Review): DocumentFile {
  const file = filesByReview.get(review) ?? parseDocumentFile(review.getResult());
  filesByReview.set(review, file);
  return file;
}

/** The dialog shows feedback as its text. The side pane is what anchors its points. */
export const FEEDBACK_VIEW: KindView = {
  views: ["result", "edit", "context"],
  listsChanges: false,
  renderResult(parent, _run, review) {
    renderMarkdown(parent, review.getResult());
    return null;
  },
  formatSummary: (_run, review) => formatCount(countWords(review.getResult()), "word"),
};

export const DOCUMENT_VIEW: KindView = {
  ...FEEDBACK_VIEW,
  renderResult(parent, run, review, events) {
    if (review.getResult().trim() === "")
      renderMessage(parent, "info", "Undo removed all of it. Accept all restores it.");
    const { extension, content, commentary, problem } = getDocumentFile(review);
    if (extension === "md") return FEEDBACK_VIEW.renderResult(parent, run, review, events);
    if (problem) renderMessage(parent, "error", problem.message);
    const canvas = extension === "canvas" ? parseCanvas(content) : null;
    if (canvas?.ok) renderCanvas(parent, canvas.value);
    if (canvas?.ok) renderAside(parent, "Source", content, false);
    else parent.createEl("pre", { cls: "skill-runner-file-source", text: content });
    renderAside(parent, `The model's commentary (not saved in the ${extension})`, commentary, true);
    return null;
  },
  formatSummary(run, review) {
    const { extension, content } = getDocumentFile(review);
    if (extension === "md") return FEEDBACK_VIEW.formatSummary(run, review);
    const canvas = extension === "canvas" ? parseCanvas(content) : null;
    if (!canvas?.ok) return `.${extension} file`;
    return `.canvas file · ${formatCount(canvas.value.nodes.length, "node")} · ${formatCount(canvas.value.edges.length, "edge")}`;
  },
};
