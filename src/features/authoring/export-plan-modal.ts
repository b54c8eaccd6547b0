import { Modal, type App } from "obsidian";
import type { FileChange } from "../../core/authoring/export/changes.ts";
import type { ExportPlan, ExportTarget } from "../../core/authoring/export/exporter.ts";
import { isReleaseVersion, validateVersionIncrease } from "../../core/authoring/export/plugin-json.ts";
import { formatNoteCounts, formatProblemSummary, isError } from "../../core/authoring/report.ts";
import { formatCount } from "../../core/base/format.ts";
import type { Result } from "../../core/base/problem.ts";
import {
  collectNotePaths,
  renderNoteLink,
  renderNoteProblem,
  renderNoteProblems,
  type OpenNote,
} from "./note-problems.ts";

interface ExportPlanActions {
  createPlan(): Promise<Result<ExportPlan>>;
  /** Resolves to true if the export completed. Otherwise the modal creates a new plan. */
  confirmPlan(reviewedPlan: ExportPlan, version: string | undefined): Promise<boolean>;
  readonly openNote: OpenNote;
}

const STATUS_TITLES: readonly (readonly [FileChange["status"], string])[] = [
  ["removed", "Removed"],
  ["changed", "Changed"],
  ["added", "Added"],
  ["kept", "Kept from the last export"],
  ["unchanged", "Unchanged"],
];

const ADVISORY_TITLES = [
  ["warning", "Warnings"],
  ["info", "Information"],
] as const;

/** A longer list starts collapsed, and is rendered when it is first expanded. */
const MAX_EXPANDED_ROWS = 25;

function renderSection(
  parent: HTMLElement,
  title: string,
  rowCount: number,
  isExpanded: boolean,
  renderRows: (el: HTMLElement) => void,
): void {
  if (rowCount === 0) return;
  const details = parent.createEl("details");
  details.createEl("summary", { text: `${title} (${rowCount})` });
  details.open = isExpanded;
  if (isExpanded) renderRows(details);
  else details.addEventListener("toggle", () => renderRows(details), { once: true });
}

/** Shows the plan of an export or a release. Nothing is written until the user submits the form. */
export class ExportPlanModal extends Modal {
  private readonly kind: ExportTarget["kind"];
  private readonly actions: ExportPlanActions;

  constructor(app: App, kind: ExportTarget["kind"], actions: ExportPlanActions) {
    super(app);
    this.kind = kind;
    this.actions = actions;
    this.setTitle(kind === "release" ? "Export release to repo" : "Export authored notes");
    this.modalEl.addClass("skill-runner-plan");
  }

  override async onOpen(): Promise<void> {
    this.contentEl.empty();
    this.contentEl.createEl("p", { text: "Comparing the notes with the last export…" });
    const plan = await this.actions.createPlan();
    this.contentEl.empty();
    if (!plan.ok) return renderNoteProblem(this.contentEl, plan.problem);
    const { analysis, outputDirectory, problems, conflicts } = plan.value;
    this.contentEl.createEl("p", {
      text: `${formatNoteCounts(analysis.counts)}. ${formatProblemSummary(problems, conflicts.length)}`,
    });
    if (outputDirectory) this.contentEl.createEl("p", { cls: "skill-runner-output-path", text: outputDirectory });
    this.renderLists(this.contentEl.createDiv("skill-runner-plan-body"), plan.value);
    this.renderControls(plan.value);
  }

  private renderLists(
    body: HTMLElement,
    { analysis, problems, conflicts, files, removedInclusions }: ExportPlan,
  ): void {
    const notePaths = collectNotePaths(analysis.problems, analysis.notes);
    const openNote: OpenNote = (path) => {
      this.close();
      this.actions.openNote(path);
    };
    const errors = problems.filter(isError);
    renderSection(body, "Errors", errors.length, true, (el) => renderNoteProblems(el, errors, notePaths, openNote));
    renderSection(body, "Conflicts", conflicts.length, true, (el) =>
      renderNoteProblems(el, conflicts, new Set(), openNote),
    );
    for (const [severity, title] of ADVISORY_TITLES) {
      const rows = problems.filter((problem) => problem.severity === severity);
      renderSection(body, title, rows.length, rows.length <= MAX_EXPANDED_ROWS, (el) =>
        renderNoteProblems(el, rows, notePaths, openNote),
      );
    }
    const removalCount = removedInclusions.length;
    renderSection(body, "Removed policies and embeds", removalCount, removalCount <= MAX_EXPANDED_ROWS, (el) => {
      for (const { source, path } of removedInclusions)
        el.createDiv({ cls: "skill-runner-plan-row", text: source }).createSpan({
          cls: "skill-runner-tree-remark",
          text: ` from ${path}`,
        });
    });

    const embeddingNotes = analysis.notes.filter(({ embedded }) => embedded.length > 0);
    const embeddedCount = new Set(embeddingNotes.flatMap((note) => note.embedded)).size;
    renderSection(
      body,
      "Embedded notes, whose text is copied in",
      embeddedCount,
      embeddingNotes.length <= MAX_EXPANDED_ROWS,
      (el) => {
        for (const note of embeddingNotes) {
          for (const path of note.embedded) {
            const row = el.createDiv("skill-runner-plan-row");
            renderNoteLink(row, path, path, openNote);
            row.createSpan({ cls: "skill-runner-tree-remark", text: ` in ${note.path}` });
          }
        }
      },
    );

    for (const [status, title] of STATUS_TITLES) {
      const paths = files.filter((file) => file.status === status).map(({ path }) => path);
      renderSection(body, title, paths.length, status !== "unchanged" && paths.length <= MAX_EXPANDED_ROWS, (el) => {
        for (const text of paths) el.createDiv({ cls: ["skill-runner-plan-row", "skill-runner-output-path"], text });
      });
    }
  }

  private renderControls(plan: ExportPlan): void {
    const hasErrors = plan.problems.some(isError);
    const form = this.contentEl.createEl("form");
    const createField = (type: string, text: string) => {
      const label = form.createEl("label", { cls: "skill-runner-plan-field" });
      const input = label.createEl("input", { type });
      label.createSpan({ text, prepend: type === "text" });
      return input;
    };

    const versionLabel = plan.previousVersion ? `Version, now ${plan.previousVersion}` : "Version";
    const version = !hasErrors && plan.version !== undefined ? createField("text", versionLabel) : null;
    if (version) version.value = plan.version ?? "";
    const hint = form.createDiv({ attr: { "aria-live": "polite" } });
    const consentLabel = `Go ahead despite ${formatCount(plan.conflicts.length, "conflict")}. A file in the way is kept in .vault-skills-replaced.`;
    const consentCheckbox = !hasErrors && plan.conflicts.length > 0 ? createField("checkbox", consentLabel) : null;

    const buttons = form.createDiv("modal-button-container");
    const submit = buttons.createEl("button", { cls: "mod-cta", text: this.kind === "release" ? "Release" : "Export" });
    const cancel = buttons.createEl("button", { text: "Cancel", type: "button" });
    cancel.addEventListener("click", () => this.close());

    const updateControls = () => {
      const enteredVersion = version?.value.trim();
      const isInvalid = enteredVersion !== undefined && !isReleaseVersion(enteredVersion);
      hint.empty();
      if (isInvalid) hint.setText("Give three numbers, such as 1.2.0.");
      else if (enteredVersion)
        for (const problem of validateVersionIncrease(enteredVersion, plan.previousVersion))
          renderNoteProblem(hint, problem);
      submit.disabled = hasErrors || isInvalid || consentCheckbox?.checked === false;
    };
    form.addEventListener("input", updateControls);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      submit.disabled = cancel.disabled = true;
      void this.actions
        .confirmPlan(plan, version?.value.trim())
        .then((completed) => (completed ? this.close() : this.onOpen()));
    });
    updateControls();
    (version ?? (submit.disabled ? cancel : submit)).focus();
  }
}
