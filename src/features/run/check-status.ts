/** The line that says what a rewrite was checked for, and what is still running. */
import { setIcon } from "obsidian";
import { formatCount } from "../../core/base/format.ts";
import { CANNOT_JUDGE_CODE } from "../../core/runs/meaning/judge.ts";
import type { MeaningStatus } from "../../core/runs/meaning/status.ts";
import type { RunSession } from "../../core/runs/session.ts";
import { getUsableReview, type RunState } from "../../core/runs/state.ts";
import { createButton, createRenderGuard, updateText } from "../components/controls.ts";

const RULES_LABEL = "Checked: structure, syntax, figures, and meaning by English rules.";
const TRANSLATION_LABEL = "Checked: structure, syntax and figures. The meaning of a translation is not checked.";

interface StatusLine {
  readonly icon: string;
  readonly text: string;
  readonly buttonLabel?: string;
}

function describeStatus(run: RunState, status: MeaningStatus): StatusLine {
  if (run.input.expectedChanges.includes("language")) return { icon: "list-checks", text: TRANSLATION_LABEL };
  switch (status.phase) {
    case "available":
      return { icon: "list-checks", text: RULES_LABEL, buttonLabel: "Check meaning" };
    case "running": {
      const progress = status.totalCount === null ? "" : `: sentence ${status.doneCount + 1} of ${status.totalCount}`;
      return {
        icon: "ellipsis",
        text: `${RULES_LABEL} The model is checking${progress}…`,
        buttonLabel: "Stop checking",
      };
    }
    case "done": {
      if (status.totalCount === 0) return { icon: "list-checks", text: RULES_LABEL };
      const doubtCount = getUsableReview(run)?.state.changedMeaningKeys?.length;
      const doubts = doubtCount ? `, and doubts ${doubtCount}` : "";
      const text = `${RULES_LABEL} The model read ${formatCount(status.totalCount, "changed sentence")}${doubts}.`;
      return { icon: "list-checks", text };
    }
    case "failed": {
      const text = `${RULES_LABEL} ${status.problem.message}`;
      return {
        icon: "info",
        text,
        buttonLabel: status.problem.code === CANNOT_JUDGE_CODE ? undefined : "Check meaning",
      };
    }
  }
}

/** Returns the line's render function. The line is hidden unless `isVisible` and the selected attempt is a finished rewrite. */
export function createCheckStatus(parent: HTMLElement, session: RunSession): (isVisible: boolean) => void {
  const root = parent.createDiv({ cls: ["skill-runner-message", "skill-runner-check-status"] });
  const iconEl = root.createSpan({ cls: "skill-runner-sign", attr: { "aria-hidden": "true" } });
  const textEl = root.createSpan({ cls: "skill-runner-message-text" });
  const button = createButton(root, "", () => {
    const isRunning = session.getState().meaningStatus?.phase === "running";
    session.meaningCheck?.[isRunning ? "stop" : "start"]();
  });
  const renderIconIfChanged = createRenderGuard();
  return (isVisible) => {
    const run = session.getState();
    const line = isVisible && run.meaningStatus && describeStatus(run, run.meaningStatus);
    root.toggle(Boolean(line));
    if (!line) return;
    renderIconIfChanged([line.icon], () => setIcon(iconEl, line.icon));
    updateText(textEl, line.text);
    updateText(button, line.buttonLabel ?? "");
    button.toggle(line.buttonLabel !== undefined);
  };
}
