import { Keymap, setIcon } from "obsidian";
import type { Problem } from "../../core/base/problem.ts";

export type OpenNote = (path: string, newTab?: boolean) => void;

const SEVERITY_ICONS = { error: "circle-x", warning: "triangle-alert", info: "info" };

/** Renders a button styled as a link, so that it can take keyboard focus. */
export function renderNoteLink(parent: HTMLElement, text: string, path: string, openNote: OpenNote): HTMLElement {
  const link = parent.createEl("button", { cls: "skill-runner-note-link", text, attr: { "data-path": path } });
  link.addEventListener("click", (event) => openNote(path, Keymap.isModEvent(event) !== false));
  return link;
}

export function renderNoteProblem(
  parent: HTMLElement,
  { severity, message }: Problem,
  renderPrefix?: (el: HTMLElement) => void,
): void {
  const row = parent.createDiv({ cls: ["skill-runner-note-problem", `is-${severity}`] });
  setIcon(row.createSpan({ attr: { role: "img", "aria-label": severity } }), SEVERITY_ICONS[severity]);
  const text = row.createDiv();
  renderPrefix?.(text);
  text.createDiv({ text: message });
}

/** Renders each problem below its path. The path is a link if it is in `notePaths`. */
export function renderNoteProblems(
  parent: HTMLElement,
  problems: readonly Problem[],
  notePaths: ReadonlySet<string>,
  openNote: OpenNote,
): void {
  for (const problem of problems) {
    renderNoteProblem(parent, problem, (el) => {
      const { path } = problem;
      if (path && notePaths.has(path)) renderNoteLink(el, path, path, openNote);
      else if (path) el.createDiv({ cls: "skill-runner-output-path", text: path });
    });
  }
}

/** The paths that a problem list links to: those of `notes`, and Markdown files in `problems` that failed to parse. */
export const collectNotePaths = (problems: readonly Problem[], notes: readonly { path: string }[]): Set<string> =>
  new Set([...notes, ...problems].flatMap(({ path }) => (path?.endsWith(".md") ? path : [])));
