import { formatCount } from "../../../core/base/format.ts";
import { countWords } from "../../../core/diff/words.ts";
import { createTextView } from "../preview/text-view.ts";
import type { KindView } from "./kind-view.ts";

export const REWRITE_VIEW: KindView = {
  views: ["diff", "sides", "result", "edit", "context"],
  listsChanges: false,
  renderResult(parent, _run, review, events) {
    createTextView(parent).append(events.getReplacementText() ?? review.getResult());
    return null;
  },
  formatSummary(_run, { passage, rejectedIndices, getResult, getChanges }) {
    const words = `${countWords(passage.text).toLocaleString("en")} → ${formatCount(countWords(getResult()), "word")}`;
    const changeCount = getChanges().length;
    const accepted = rejectedIndices.size > 0 ? `${changeCount - rejectedIndices.size} of ` : "";
    return `${words} · ${changeCount === 0 ? "no changes" : accepted + formatCount(changeCount, "change")}`;
  },
};
