import { Notice } from "obsidian";
import { formatProblem, type Problem } from "../../core/base/problem.ts";
import { createButton } from "./controls.ts";

const MAX_LISTED_PROBLEMS = 8;

/** Shows one notice that lists the errors and warnings in `problems`, or no notice if there are none. */
export function notifyProblems(problems: readonly Problem[], title?: string): void {
  const reportable = problems.filter((problem) => problem.severity !== "info");
  if (reportable.length === 0) return;
  const content = createFragment();
  if (title) content.createDiv().createEl("strong", { text: title });
  for (const problem of reportable.slice(0, MAX_LISTED_PROBLEMS)) content.createDiv({ text: formatProblem(problem) });
  const unlisted = reportable.slice(MAX_LISTED_PROBLEMS);
  if (unlisted.length > 0)
    content.createDiv({ text: `Also: ${unlisted.map((problem) => problem.path ?? problem.code).join(", ")}` });
  new Notice(content, 10_000);
}

/** Shows a transient notice. A notice never receives the focus, so `action` must also be available as a command. */
export function showNotice(text: string, action?: { label: string; onClick: () => void }): void {
  const content = createFragment();
  content.createSpan({ text });
  if (action) {
    const button = createButton(content, action.label, action.onClick);
    button.addClass("skill-runner-notice-action");
    // A dialog that `action` opens returns the focus to the element that had it, which must outlive the notice.
    button.addEventListener("mousedown", (event) => event.preventDefault());
  }
  new Notice(content, action && 15_000);
}
