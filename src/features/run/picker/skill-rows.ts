import { renderResults, setIcon } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import { getSourceLabel } from "../../../core/skills/source-labels.ts";
import { KIND_LABELS } from "../../components/kind-labels.ts";
import type { SkillSearchMatch } from "./skill-search.ts";

/** The row that opens and closes the group of skills that need an agent. */
export interface AgentGroupRow {
  readonly skillCount: number;
  readonly isExpanded: boolean;
}

/** Null is the row that runs the instruction with no skill. */
export type SkillPickerRow = SkillSearchMatch | AgentGroupRow | null;

export const isGroupRow = (row: SkillPickerRow): row is AgentGroupRow => row !== null && "skillCount" in row;

export function renderPickerRow(el: HTMLElement, row: SkillPickerRow, query: string): void {
  el.addClass("skill-runner-option");
  const title = el.createDiv({ cls: "skill-runner-option-title" });
  const renderNote = (text: string, cls = "") => el.createDiv({ cls: `skill-runner-option-note ${cls}`, text });
  if (!row) {
    title.setText(query ? `Use “${query}” as the instruction` : "No skill");
    renderNote("The model gets your instruction, the passage and your sources.");
    return;
  }
  if (isGroupRow(row)) {
    el.addClass("skill-runner-option-group");
    el.setAttr("aria-expanded", String(row.isExpanded));
    title.createSpan({ text: `${formatCount(row.skillCount, "skill that needs", "skills that need")} an agent` });
    setIcon(title.createSpan(), row.isExpanded ? "chevron-down" : "chevron-right");
    renderNote(
      row.isExpanded ? "Select to return to the other skills." : "They expect tools or scripts. Search finds them too.",
    );
    return;
  }
  const { skill, outputKind, needsAgent, inName, instruction } = row;
  if (inName) renderResults(title.createSpan(), skill.name, inName);
  else title.createSpan({ text: skill.name });
  if (outputKind) {
    title.createSpan({
      cls: "skill-runner-option-kind",
      text: KIND_LABELS[outputKind],
    });
  }
  title.createSpan({
    cls: "skill-runner-label",
    text: instruction ? "suggested for your instruction" : getSourceLabel(skill.source),
  });
  renderNote(skill.description);
  if (skill.unsupportedFeatures.length > 0)
    renderNote(`Leans on ${skill.unsupportedFeatures.join(" and ")}, which are never run here.`, "mod-warning");
  else if (needsAgent) renderNote("Needs an agent: it expects tools that a chat model lacks.", "mod-warning");
}
