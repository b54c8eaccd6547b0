import { Modal, type App } from "obsidian";
import { formatCount } from "../../core/base/format.ts";
import type { Problem } from "../../core/base/problem.ts";
import type { ImportedSkill } from "../../core/skills/import/import-plan.ts";
import { renderSkillProblems } from "./problem-list.ts";

export interface ImportItem {
  readonly skill: ImportedSkill;
  /** The vault path of the skill's target directory. */
  readonly path: string;
  /** Whether `path` already exists. */
  readonly exists: boolean;
  /** The path of an existing skill with the same name, if any. */
  readonly sameNamePath: string | undefined;
}

const formatByteSize = (bytes: number): string =>
  bytes < 1000 ? `${bytes} B` : bytes < 1e6 ? `${Math.round(bytes / 1000)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** Previews an import. An item whose `path` exists starts unchecked, so replacing it needs the user's consent. */
export function openImportModal(
  app: App,
  view: { fileName: string; items: readonly ImportItem[]; problems: readonly Problem[] },
  onImport: (selectedItems: ImportItem[]) => void,
): void {
  const modal = new Modal(app).setTitle(`Import ${view.fileName}`);
  modal.modalEl.addClass("skill-runner-import");
  const selectedItems = new Set(view.items.filter((item) => !item.exists));
  const list = modal.contentEl.createDiv("skill-runner-import-list");
  const buttons = modal.contentEl.createDiv("modal-button-container");
  const confirmButton = buttons.createEl("button", { cls: "mod-cta" });
  buttons.createEl("button", { text: "Cancel" }).addEventListener("click", () => modal.close());

  function renderConfirmButton(): void {
    const replacedCount = [...selectedItems].filter((item) => item.exists).length;
    confirmButton.setText(
      `Import ${formatCount(selectedItems.size, "skill")}${replacedCount > 0 ? `, replacing ${replacedCount}` : ""}`,
    );
    confirmButton.disabled = selectedItems.size === 0;
  }

  for (const item of view.items) {
    const { skill, path, exists, sameNamePath } = item;
    const row = list.createDiv("skill-runner-import-item");
    const label = row.createEl("label");
    const checkbox = label.createEl("input", { type: "checkbox" });
    checkbox.checked = selectedItems.has(item);
    checkbox.addEventListener("change", () => {
      if (checkbox.checked) selectedItems.add(item);
      else selectedItems.delete(item);
      renderConfirmButton();
    });
    label.createEl("strong", { text: exists ? `Replace ${skill.directoryName}` : skill.name });
    row.createDiv({ cls: "skill-runner-skill-description", text: skill.description });
    if (skill.originalName !== undefined) {
      const text = `Another skill in this file is called "${skill.originalName}", so this one is renamed to "${skill.name}".`;
      row.createDiv({ cls: "skill-runner-skill-problem is-warning", text });
    }
    if (exists) {
      const text = `${path} exists. If you tick this, it is moved to the vault's .trash folder first.`;
      row.createDiv({ cls: "skill-runner-skill-problem is-warning", text });
    } else if (sameNamePath) {
      row.createDiv({
        cls: "skill-runner-skill-problem",
        text: `${sameNamePath} has the same name. Only the one from the higher source is used.`,
      });
    }
    const files = row.createEl("details");
    files.open = view.items.length === 1;
    files.createEl("summary", { text: `${formatCount(skill.files.length, "file")} into ${path}` });
    const names = files.createEl("ul");
    for (const file of skill.files)
      names.createEl("li", { text: `${file.path} (${formatByteSize(file.bytes.length)})` });
  }

  renderSkillProblems(list, view.problems, "Not imported");
  confirmButton.addEventListener("click", () => {
    modal.close();
    onImport(view.items.filter((item) => selectedItems.has(item)));
  });
  renderConfirmButton();
  modal.open();
}
