import type { App } from "obsidian";
import { formatCount } from "../../core/base/format.ts";
import { OUTPUT_KINDS } from "../../core/skills/output/kind.ts";
import type { SkillRow } from "../../core/skills/overview.ts";
import { getOutputKind, worksByBlock, type SkillPreference } from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { getSourceLabel } from "../../core/skills/source-labels.ts";
import { KIND_LABELS } from "../components/kind-labels.ts";
import { renderExpectedChangesField } from "./expected-changes-field.ts";
import { renderSkillProblem } from "./problem-list.ts";
import { renderStandingNotesField } from "./standing-notes-field.ts";
import { renderTermsField } from "./terms-field.ts";

export interface SkillRowActions {
  readonly app: App;
  getSourceBudget(): number;
  updatePreference(skill: Skill, change: Partial<SkillPreference>): void;
  showContext(skill: Skill): void;
  /** Returns null if the skill's file is not a note in this vault. */
  getFileOpener(skill: Skill): (() => void) | null;
}

export type ConnectionChoices = readonly { readonly id: string; readonly name: string }[];

const PREFERENCE_TOGGLES = [
  ["pinned", "Pin to the top of the picker"],
  ["hidden", "Hide from the picker"],
  ["command", "Add a command, for a hotkey"],
] as const;

function renderSwitch(parent: HTMLElement, text: string, isChecked: boolean, onChange: (isChecked: boolean) => void) {
  const label = parent.createEl("label", { cls: "skill-runner-skill-switch" });
  const checkbox = label.createEl("input", { type: "checkbox" });
  checkbox.checked = isChecked;
  checkbox.addEventListener("change", () => onChange(checkbox.checked));
  label.createSpan({ text });
}

function renderPreferenceControls(
  parent: HTMLElement,
  skill: Skill,
  preference: SkillPreference,
  connections: ConnectionChoices,
  updatePreference: (change: Partial<SkillPreference>) => void,
): void {
  for (const [key, text] of PREFERENCE_TOGGLES) {
    renderSwitch(parent, text, preference[key], (isChecked) => updatePreference({ [key]: isChecked }));
  }

  const createField = (text: string) => parent.createEl("label", { cls: "skill-runner-skill-field", text });
  const outputSelect = createField("Output").createEl("select", { cls: "dropdown" });
  outputSelect.createEl("option", { text: `Default (${getOutputKind(skill)})` }).value = "";
  for (const kind of OUTPUT_KINDS) outputSelect.createEl("option", { value: kind, text: KIND_LABELS[kind] });
  outputSelect.value = preference.output ?? "";
  outputSelect.addEventListener("change", () =>
    updatePreference({ output: OUTPUT_KINDS.find((kind) => kind === outputSelect.value) ?? null }),
  );

  const select = createField("Connection").createEl("select", { cls: "dropdown" });
  const choices = [{ id: "", name: "Default" }, ...connections];
  if (!choices.some(({ id }) => id === preference.connection)) {
    choices.push({ id: preference.connection, name: "A deleted connection" });
  }
  for (const { id, name } of choices) select.createEl("option", { value: id, text: name }).value = id;
  select.value = preference.connection;
  select.addEventListener("change", () => updatePreference({ connection: select.value }));

  const model = createField("Model").createEl("input", { type: "text", placeholder: "The connection's model" });
  model.value = preference.model;
  model.addEventListener("input", () => updatePreference({ model: model.value.trim() }));
}

/** Renders a collapsed row. A preference change re-renders only the tags, which preserves focus. */
export function renderSkillRow(
  parent: HTMLElement,
  row: SkillRow,
  connections: ConnectionChoices,
  actions: SkillRowActions,
): HTMLDetailsElement {
  const { skill, shadows, problems } = row;
  let { preference } = row;
  const details = parent.createEl("details", { cls: "skill-runner-skill" });
  const summary = details.createEl("summary");
  summary.createSpan({ cls: "skill-runner-skill-name", text: skill.name });
  summary.createDiv({ cls: "skill-runner-skill-description", text: skill.description });
  const tags = summary.createDiv("skill-runner-skill-tags");

  function renderTags(): void {
    tags.empty();
    const labels = [
      getSourceLabel(skill.source),
      preference.pinned && "Pinned",
      preference.hidden && "Hidden",
      !skill.invocable && "Hidden by its author",
      preference.command && "Command",
      preference.model,
      preference.sources.length > 0 && formatCount(preference.sources.length, "standing note"),
      preference.terms.length > 0 && formatCount(preference.terms.length, "protected term"),
      shadows.length > 0 && `Shadows ${shadows.length}`,
    ];
    for (const text of labels) if (text) tags.createSpan({ text });
    if (skill.unsupportedFeatures.length > 0)
      tags.createSpan({ cls: "is-warning", text: `Expects ${skill.unsupportedFeatures.join(", ")}` });
    if (problems.some(({ severity }) => severity !== "info")) tags.createSpan({ cls: "is-warning", text: "Problem" });
    details.toggleClass("is-hidden", preference.hidden || !skill.invocable);
  }

  function renderBody(): void {
    const body = details.createDiv("skill-runner-skill-body");
    body.createDiv({ cls: "skill-runner-skill-path", text: skill.path });
    for (const other of shadows) {
      const text = `Used instead of ${other.path} (${getSourceLabel(other.source)}).`;
      body.createDiv({ cls: "skill-runner-skill-problem", text });
    }
    for (const problem of problems) renderSkillProblem(body, problem, problem.message);
    const updatePreference = (change: Partial<SkillPreference>) => {
      preference = { ...preference, ...change };
      renderTags();
      actions.updatePreference(skill, change);
    };
    renderPreferenceControls(body, skill, preference, connections, updatePreference);
    const standingNotes = { links: preference.sources, budget: actions.getSourceBudget() };
    renderStandingNotesField(body, actions.app, standingNotes, (sources) => updatePreference({ sources }));
    renderTermsField(body, preference.terms, (terms) => updatePreference({ terms }));
    renderSwitch(body, "Work block by block on a long passage", preference.byBlock ?? worksByBlock(skill), (byBlock) =>
      updatePreference({ byBlock: byBlock === worksByBlock(skill) ? null : byBlock }),
    );
    renderExpectedChangesField(body, skill, preference.changes, (changes) => updatePreference({ changes }));
    const buttons = body.createDiv("skill-runner-skills-buttons");
    buttons
      .createEl("button", { text: "Show what is sent" })
      .addEventListener("click", () => actions.showContext(skill));
    const openFile = actions.getFileOpener(skill);
    if (openFile) buttons.createEl("button", { text: "Edit" }).addEventListener("click", openFile);
  }

  renderTags();
  details.addEventListener("toggle", renderBody, { once: true });
  return details;
}
