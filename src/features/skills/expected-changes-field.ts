import { EXPECTED_CHANGES, type ExpectedChange } from "../../core/skills/expected-changes.ts";
import { getExpectedChanges } from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";

const CHANGE_LABELS: Readonly<Record<ExpectedChange, string>> = {
  wording: "Reword",
  tone: "Change the tone",
  structure: "Restructure",
  shorter: "Leave things out",
  longer: "Add text",
  language: "Translate",
  typography: "Change quotes and spaces",
};

/** Calls `onChange` with null when the choice equals the skill's own, so that a later edit of the skill applies. */
export function renderExpectedChangesField(
  parent: HTMLElement,
  skill: Skill,
  storedChanges: readonly ExpectedChange[] | null,
  onChange: (changes: ExpectedChange[] | null) => void,
): void {
  const skillChanges = getExpectedChanges(skill);
  const selected = new Set(storedChanges ?? skillChanges);
  const fieldset = parent.createEl("fieldset", { cls: "skill-runner-skill-changes" });
  fieldset.createEl("legend", { text: "This skill is expected to" });
  for (const change of EXPECTED_CHANGES) {
    const label = fieldset.createEl("label", { cls: "skill-runner-skill-switch" });
    const checkbox = label.createEl("input", { type: "checkbox" });
    checkbox.checked = selected.has(change);
    checkbox.addEventListener("change", () => {
      if (checkbox.checked) selected.add(change);
      else selected.delete(change);
      const changes = EXPECTED_CHANGES.filter((each) => selected.has(each));
      onChange(changes.join() === skillChanges.join() ? null : changes);
    });
    label.createSpan({ text: CHANGE_LABELS[change] });
  }
}
