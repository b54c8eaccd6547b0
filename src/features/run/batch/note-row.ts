import { setIcon } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import type { NoteSummary } from "../../../core/runs/batch/formats.ts";
import { createButton, createRenderGuard } from "../../components/controls.ts";
import { NOTE_STATES, type NoteState } from "./labels.ts";

interface NoteRowEvents {
  review(): void;
  apply(): void;
  runAgain(): void;
}

export interface NoteRow {
  readonly el: HTMLElement;
  render(state: NoteState, summary: NoteSummary | undefined): void;
}

export function createNoteRow(path: string, events: NoteRowEvents): NoteRow {
  const el = createEl("li", { cls: "skill-runner-batch-note" });
  const reviewButton = el.createEl("button", { cls: "skill-runner-batch-open", attr: { type: "button" } });
  reviewButton.addEventListener("click", () => events.review());
  const iconEl = reviewButton.createSpan({ cls: "skill-runner-sign", attr: { "aria-hidden": "true" } });
  const textEl = reviewButton.createSpan("skill-runner-batch-text");
  textEl.createSpan({ cls: "skill-runner-batch-path", text: path.replace(/\.md$/, ""), attr: { dir: "auto" } });
  const stateEl = textEl.createSpan("skill-runner-label");
  const actionEl = el.createDiv();
  const messagesEl = el.createDiv("skill-runner-batch-messages");
  const guardRender = createRenderGuard();

  function addAction(label: string, onClick: () => void): void {
    createButton(actionEl, label, () => {
      // The button is about to be removed.
      reviewButton.focus();
      onClick();
    }).setAttr("aria-label", `${label}: ${path}`);
  }

  return {
    el,
    render: (state, summary) =>
      guardRender([state, summary], () => {
        const { label, icon } = NOTE_STATES[state];
        el.dataset.state = state;
        setIcon(iconEl, icon);
        const findings = summary?.findingCount ? formatCount(summary.findingCount, "finding") : "";
        stateEl.setText([label, summary?.label, findings].filter(Boolean).join(" · "));
        messagesEl.empty();
        const messages = summary?.writeProblem ? [summary.writeProblem] : state === "applied" ? [] : summary?.messages;
        for (const text of messages ?? []) messagesEl.createDiv({ text });
        actionEl.empty();
        if (state === "failed" || state === "conflict") addAction("Run again", () => events.runAgain());
        else if (summary?.status === "ready" && summary.canApply) addAction("Apply", () => events.apply());
      }),
  };
}
