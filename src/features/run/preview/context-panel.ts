import { Modal, type App } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import { formatProblem, type Result } from "../../../core/base/problem.ts";
import { getInputSyntaxNotes } from "../../../core/generation/prompt/chat-request.ts";
import type { RunInput } from "../../../core/generation/request.ts";
import { getLinkLabel, type SourceOrigin } from "../../../core/generation/sources/source-links.ts";
import type { RequestDestination } from "../../../core/generation/target.ts";
import { estimatePromptTokens } from "../../../core/providers/tokens.ts";
import type { ChatRequest, ToolCallRecord } from "../../../core/providers/types.ts";
import type { ReferenceResolution } from "../../../core/skills/references/resolver.ts";
import { getSourceLabel } from "../../../core/skills/source-labels.ts";
import { renderMessage } from "../../components/message.ts";
import { describeSourceSize } from "../../components/sources/source-chips.ts";
import { formatDestination } from "./labels.ts";

/** A chat request and its destination. */
export interface PlannedRequest {
  readonly request: ChatRequest;
  readonly destination: Result<RequestDestination>;
  /** `request` is that of one part of the passage. */
  readonly isPart?: boolean;
}

export interface ContextPanelEvents {
  /** Includes or excludes the reference file at `path`. The choice is stored per skill. */
  setFileIncluded(path: string, isIncluded: boolean): void;
}

export interface ContextPanelState {
  readonly task: RunInput;
  readonly resolution: ReferenceResolution | null;
  readonly plan: PlannedRequest | null;
  /** True if `plan` is the request that an attempt sent, and false if it is the next request. */
  readonly sent: boolean;
  /** The attempt sent a request, and was then resumed from the history without it. */
  readonly isSentPromptDiscarded?: boolean;
  readonly calls: readonly ToolCallRecord[];
}

const OMISSION_LABELS = {
  "over-budget": "skipped: over the budget",
  offered: "offered, not sent",
  unticked: "unticked",
};

const ORIGIN_LABELS: Readonly<Record<SourceOrigin, string>> = {
  typed: "linked by you",
  passage: "linked in the passage",
  standing: "standing note",
  "text-above": "from this note",
};

function renderSources(parent: HTMLElement, { task: { sources }, sent }: ContextPanelState): void {
  if (sources.length === 0) return;
  parent.createEl("h4", { text: sent ? "Sources, for the next attempt" : "Sources" });
  for (const source of sources) {
    const row = parent.createDiv({ cls: "skill-runner-file" });
    row.createSpan({
      cls: "skill-runner-file-path",
      text: getLinkLabel(source).replace(/^[^#]*/, (target) => source.path ?? target),
    });
    const details = [describeSourceSize(source), ORIGIN_LABELS[source.origin], source.problem && "not sent"];
    row.createSpan({ cls: "skill-runner-label", text: details.filter(Boolean).join(" · ") });
  }
}

function renderRequestSummary(parent: HTMLElement, { task, plan }: ContextPanelState): void {
  const list = parent.createEl("dl", { cls: "skill-runner-facts" });
  const renderEntry = (name: string, text: string | false | null) => {
    if (!text) return;
    list.createEl("dt", { text: name });
    list.createEl("dd", { text });
  };
  const { skill, passage, noteContext } = task;
  renderEntry(
    "Skill",
    skill ? `${skill.name} (${getSourceLabel(skill.source)}): ${skill.path}` : "None: the instruction alone",
  );
  renderEntry("Embedded notes", skill && skill.embedded.join(", "));
  renderEntry("Passage", passage.text && formatCount(passage.text.length, "character"));
  renderEntry("Note context", noteContext ? formatCount(noteContext.length, "character") : "Not sent");
  renderEntry(
    "Syntax notes",
    getInputSyntaxNotes(task)
      .map(({ name }) => name)
      .join(", "),
  );
  if (!plan) return;
  const { destination } = plan;
  if (plan.isPart)
    renderEntry("Parts", "The passage is sent in several requests. The size and the prompt are those of one.");
  renderEntry("Size", `About ${formatCount(estimatePromptTokens(plan.request), "token")}`);
  renderEntry(
    "Goes to",
    destination.ok ? `${formatDestination(destination.value)} · ${destination.value.url}` : destination.problem.message,
  );
}

function renderReferenceFiles(
  parent: HTMLElement,
  resolution: ReferenceResolution,
  isSent: boolean,
  events: ContextPanelEvents,
): void {
  const files = [
    ...resolution.references.map((file) => ({
      ...file,
      isIncluded: true,
      state: file.hop === 1 ? "included" : "included, second hop",
    })),
    ...resolution.omitted.map((file) => ({ ...file, isIncluded: false, state: OMISSION_LABELS[file.reason] })),
  ];
  if (files.length + resolution.problems.length === 0) return;
  parent.createEl("h4", { text: isSent ? "Files, for the next attempt" : "Files" });
  // Sorted by path, so that a row stays under the pointer when its state changes.
  for (const { path, chars, isIncluded, state } of files.sort((a, b) => a.path.localeCompare(b.path))) {
    const row = parent.createEl("label", { cls: "skill-runner-file" });
    const checkbox = row.createEl("input", { type: "checkbox", attr: { "data-path": path } });
    checkbox.checked = isIncluded;
    checkbox.addEventListener("change", () => events.setFileIncluded(path, checkbox.checked));
    row.createSpan({ cls: "skill-runner-file-path", text: path });
    row.createSpan({ cls: "skill-runner-label", text: `${formatCount(chars, "character")} · ${state}` });
  }
  const listedPaths = new Set(files.map((file) => file.path));
  for (const problem of resolution.problems) {
    if (!listedPaths.has(problem.path ?? "")) renderMessage(parent, problem.severity, formatProblem(problem));
  }
}

export function renderToolCalls(parent: HTMLElement, calls: readonly ToolCallRecord[]): void {
  for (const { name, args, outcome } of calls) {
    const summary = outcome.ok ? `${outcome.value.length.toLocaleString("en")} characters` : outcome.problem.message;
    renderMessage(parent, outcome.ok ? "info" : "warning", `The model called ${name} ${args}: ${summary}`);
  }
}

/** Replaces the content of `parent`, and keeps the focus on the checkbox of the same file. */
export function renderContextPanel(parent: HTMLElement, context: ContextPanelState, events: ContextPanelEvents): void {
  const focusedPath = parent.doc.activeElement?.getAttribute("data-path");
  parent.empty();
  const root = parent.createDiv({ cls: "skill-runner-context" });
  renderRequestSummary(root, context);
  renderSources(root, context);
  if (context.resolution) renderReferenceFiles(root, context.resolution, context.sent, events);
  if (context.calls.length > 0) root.createEl("h4", { text: "Read on demand" });
  renderToolCalls(root, context.calls);
  if (context.plan) {
    const { system, messages } = context.plan.request;
    root.createEl("h4", { text: context.sent ? "The prompt that this attempt sent" : "The prompt" });
    if (context.isSentPromptDiscarded)
      renderMessage(root, "info", "The history does not store prompts. This is the one that a new attempt would send.");
    for (const { role, content } of [{ role: "system", content: system }, ...messages]) {
      root.createDiv({ cls: "skill-runner-label", text: role });
      root.createEl("pre", { text: content });
    }
  }
  if (focusedPath)
    root
      .findAll("[data-path]")
      .find((checkbox) => checkbox.dataset.path === focusedPath)
      ?.focus();
}

/** Opens the context panel in a modal, for a skill that is not running. Returns the function that renders it. */
export function openContextModal(
  app: App,
  title: string,
  events: ContextPanelEvents,
): (context: ContextPanelState) => void {
  const modal = new Modal(app).setTitle(title);
  modal.modalEl.addClass("skill-runner-context-modal");
  modal.open();
  return (context) => renderContextPanel(modal.contentEl, context, events);
}
