/** The dialog that chooses the skill of a batch, and shows the notes, the tokens and the destination before it starts. */
import { Modal, Setting, type TFile } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import { formatProblem, type Result } from "../../../core/base/problem.ts";
import { listDefaultLinks } from "../../../core/generation/sources/source-links.ts";
import type { BatchDefinition } from "../../../core/runs/batch/formats.ts";
import { createJournalId } from "../../../core/runs/batch/undo-history.ts";
import { OUTPUT_KINDS } from "../../../core/skills/output/kind.ts";
import { getOutputKind } from "../../../core/skills/settings.ts";
import type { Skill } from "../../../core/skills/skill.ts";
import { createButton, updateText } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import { createSourceField } from "../../components/sources/source-field.ts";
import { KIND_LABELS } from "../../components/kind-labels.ts";
import { getJobSourceOptions, type JobEnvironment } from "./job.ts";
import { estimateNotes, PLACEHOLDER_NOTE, planJob, type JobPlan, type NoteEstimate } from "./plan.ts";

const PAGE_SIZE = 100;
const PLAN_DELAY_MS = 250;

interface StartModalOptions {
  readonly environment: JobEnvironment;
  readonly scopeLabel: string;
  readonly files: readonly TFile[];
  /** In display order. The first is selected. */
  readonly skills: readonly Skill[];
  /** What starting would discard, or "". */
  readonly replacementWarning: string;
  onStart(definition: BatchDefinition): void;
}

/** Renders `files` a page at a time, each with a checkbox that takes it out of `excludedFiles`. */
function renderNoteList(parent: HTMLElement, files: readonly TFile[], excludedFiles: Set<TFile>, onChange: () => void) {
  const list = parent.createDiv({ cls: "skill-runner-batch-files", attr: { role: "group", "aria-label": "Notes" } });
  function renderPage(offset: number): HTMLElement | undefined {
    const checkboxes = files.slice(offset, offset + PAGE_SIZE).map((file) => {
      const label = list.createEl("label");
      const checkbox = label.createEl("input", { type: "checkbox" });
      checkbox.checked = true;
      checkbox.addEventListener("change", () => {
        excludedFiles[checkbox.checked ? "delete" : "add"](file);
        onChange();
      });
      label.createSpan({ text: file.path, attr: { dir: "auto" } });
      return checkbox;
    });
    const remainingCount = files.length - offset - PAGE_SIZE;
    if (remainingCount > 0) {
      const button = createButton(list, `Show more (${remainingCount.toLocaleString("en")})`, () => {
        button.remove();
        renderPage(offset + PAGE_SIZE)?.focus();
      });
    }
    return checkboxes[0];
  }
  renderPage(0);
}

export function openStartModal(options: StartModalOptions): Modal {
  const { environment, scopeLabel, files, skills } = options;
  const { app, store } = environment.host;
  const modal = new Modal(app).setTitle(`Run a skill on ${formatCount(files.length, "note")}`);
  const { contentEl } = modal;
  modal.modalEl.addClass("skill-runner-batch-start");
  const excludedFiles = new Set<TFile>();
  /** `notes` is null until every note has been read. */
  let estimate:
    { groupConcurrency: number | null; controller: AbortController; notes: NoteEstimate[] | null } | undefined;
  /** Null while the plan of the current fields is unknown. */
  let plan: Result<JobPlan> | null = null;
  let [planId, planTimer] = [0, 0];

  function addSelect(name: string, entries: readonly (readonly [value: string, text: string])[]): HTMLSelectElement {
    const { controlEl } = new Setting(contentEl).setName(name);
    const select = controlEl.createEl("select", { cls: "dropdown", attr: { "aria-label": name } });
    for (const [value, text] of entries) select.createEl("option", { value, text });
    return select;
  }

  const skillSelect = addSelect("Skill", [...skills.map(({ name }) => [name, name] as const), ["", "No skill"]]);
  const instructionInput = new Setting(contentEl)
    .setName("Instruction")
    .controlEl.createEl("input", { type: "text", attr: { "aria-label": "Instruction", dir: "auto" } });
  const sourceField = createSourceField(contentEl, {
    app,
    textFields: [instructionInput],
    getLoadOptions: () => getJobSourceOptions(environment, PLACEHOLDER_NOTE.passage),
    onToggle: () => schedulePlan(0),
  });
  const kindSelect = addSelect(
    "Output",
    OUTPUT_KINDS.map((kind) => [kind, KIND_LABELS[kind]] as const),
  );
  contentEl.createDiv({ cls: "skill-runner-label", text: scopeLabel, attr: { dir: "auto" } });
  renderNoteList(contentEl, files, excludedFiles, renderSummary);
  const summary = contentEl.createDiv({ cls: "skill-runner-batch-plan", attr: { role: "status" } });
  const [sizeEl, destinationEl, messagesEl] = [summary.createDiv(), summary.createDiv(), summary.createDiv()];
  if (options.replacementWarning) renderMessage(contentEl, "warning", options.replacementWarning);
  contentEl.createDiv({ cls: "skill-runner-label", text: "No note changes until you apply its result." });
  const buttons = contentEl.createDiv("modal-button-container");
  const startButton = createButton(buttons, "Start", startBatch, { modifiers: ["Mod"], key: "Enter" });
  startButton.addClass("mod-cta");
  createButton(buttons, "Cancel", () => modal.close());

  const getSkill = () => skills.find(({ name }) => name === skillSelect.value) ?? null;

  function renderSummary(): void {
    const noteCount = files.length - excludedFiles.size;
    const promptTokens = plan?.ok ? plan.value.promptTokens : 0;
    const tokenCount = files.reduce((sum, file, index) => {
      const note = excludedFiles.has(file) ? undefined : estimate?.notes?.[index];
      return sum + (note ? note.tokenCount + note.requestCount * promptTokens : 0);
    }, 0);
    const isReady = plan?.ok === true && Boolean(estimate?.notes);
    const tokenLabel = `about ${formatCount(Number(tokenCount.toPrecision(2)), "token")} to send`;
    updateText(sizeEl, formatCount(noteCount, "note") + (isReady ? ` · ${tokenLabel}` : ""));
    updateText(destinationEl, plan ? (plan.ok ? plan.value.destinationLabel : "") : "Finding the model…");
    messagesEl.empty();
    for (const problem of plan ? (plan.ok ? plan.value.problems : [plan.problem]) : [])
      renderMessage(messagesEl, problem.severity, formatProblem(problem));
    startButton.disabled = !isReady || noteCount === 0;
  }

  function updateEstimate({ groupConcurrency }: JobPlan): void {
    if (estimate?.groupConcurrency === groupConcurrency) return;
    estimate?.controller.abort();
    const current: typeof estimate = { groupConcurrency, controller: new AbortController(), notes: null };
    estimate = current;
    void estimateNotes(app, files, groupConcurrency, current.controller.signal).then((notes) => {
      current.notes = notes;
      renderSummary();
    });
  }

  function schedulePlan(delayMs: number): void {
    const id = ++planId;
    plan = null;
    renderSummary();
    window.clearTimeout(planTimer);
    planTimer = window.setTimeout(() => {
      void planJob(environment, {
        skillName: getSkill()?.name ?? null,
        instruction: instructionInput.value.trim(),
        outputKind: OUTPUT_KINDS.find((kind) => kind === kindSelect.value) ?? "rewrite",
        sourceLinks: sourceField.getLinks().map(({ link }) => link),
        overrides: {},
      }).then((nextPlan) => {
        if (id !== planId) return;
        plan = nextPlan;
        if (plan.ok) updateEstimate(plan.value);
        renderSummary();
      });
    }, delayMs);
  }

  function selectSkill(): void {
    const skill = getSkill();
    kindSelect.value = getOutputKind(skill, store.get().skills);
    instructionInput.placeholder = skill ? skill.argumentHint || "Optional" : "What to do with each note";
    sourceField.setDefaultLinks(listDefaultLinks(skill, store.get().skills, PLACEHOLDER_NOTE.passage));
    schedulePlan(0);
  }

  function startBatch(): void {
    if (startButton.disabled || !plan?.ok) return;
    startButton.disabled = true;
    const { job, destinationLabel } = plan.value;
    const entries = files.flatMap((file) =>
      excludedFiles.has(file) ? [] : { path: file.path, sizeBytes: file.stat.size },
    );
    modal.close();
    options.onStart({ job, scopeLabel, destinationLabel, entries, isCancelled: false, journalId: createJournalId() });
  }

  skillSelect.addEventListener("change", selectSkill);
  kindSelect.addEventListener("change", () => schedulePlan(0));
  instructionInput.addEventListener("input", () => schedulePlan(PLAN_DELAY_MS));
  modal.scope.register(["Mod"], "Enter", (event) => event.isComposing || (startBatch(), false));
  modal.setCloseCallback(() => {
    planId++;
    estimate?.controller.abort();
    window.clearTimeout(planTimer);
    sourceField.dispose();
  });
  selectSkill();
  modal.open();
  skillSelect.focus();
  return modal;
}
