import { formatCount } from "../../../core/base/format.ts";
import type { DefaultRejection } from "../../../core/checks/rejections/rule.ts";
import { listDefaultRejections } from "../../../core/runs/default-rejections.ts";
import type { Review } from "../../../core/runs/review.ts";
import type { ReviewEvent } from "../../../core/runs/state.ts";
import { createButton, createRenderGuard } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";

const COLLAPSED_REJECTION_COUNT = 2;

interface RejectionListOptions {
  /** The label of the button that overrules a rejection. */
  readonly overruleLabel: string;
  dispatch(event: ReviewEvent): void;
  readonly revealChange?: (changeIndex: number) => void;
}

/** Lists why changes started rejected. Returns the render function. */
export function createRejectionList(parent: HTMLElement, options: RejectionListOptions) {
  const root = parent.createDiv({ cls: "skill-runner-rejections", attr: { role: "status" } });
  const renderIfChanged = createRenderGuard();
  const { revealChange } = options;
  let maxCount = COLLAPSED_REJECTION_COUNT;

  function render(rejections: readonly DefaultRejection[]): void {
    const hadFocus = root.matches(":focus-within");
    root.empty();
    for (const { message, changes } of rejections.slice(0, maxCount)) {
      const actions = renderMessage(root, "info", message).createDiv({ cls: "skill-runner-more" });
      if (revealChange) createButton(actions, "Show", () => revealChange(changes[0] ?? 0));
      createButton(actions, options.overruleLabel, () => options.dispatch({ type: "choose", changes, accept: true }));
    }
    if (rejections.length > maxCount) {
      const label = `Show all ${formatCount(rejections.length, "rejection")}`;
      createButton(root.createDiv({ cls: "skill-runner-more" }), label, () => {
        maxCount = Infinity;
        render(rejections);
      });
    }
    if (hadFocus) root.querySelector("button")?.focus();
  }

  return (review: Review | null): void => {
    const rejections = listDefaultRejections(review);
    renderIfChanged(rejections, () => render(rejections));
  };
}
