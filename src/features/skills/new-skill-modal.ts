import { Modal, Setting, type App } from "obsidian";
import type { Problem } from "../../core/base/problem.ts";

/**
 * The modal stays open and keeps its input while `createSkill` returns a problem. After a warning, submitting the same
 * name again sets `isConfirmed`.
 */
export function openNewSkillModal(
  app: App,
  createSkill: (name: string, purpose: string, isConfirmed: boolean) => Promise<Problem | null>,
): void {
  const modal = new Modal(app).setTitle("New skill");
  const { contentEl } = modal;
  let [name, purpose, isSubmitting] = ["", "", false];
  let shownProblem: Problem | null = null;

  new Setting(contentEl).setName("Name").addText((text) => {
    text.setPlaceholder("House style").onChange((value) => {
      name = value;
      showProblem(null);
    });
    text.inputEl.setAttribute("aria-label", "Name");
  });
  new Setting(contentEl).setName("What it does").addText((text) => {
    text.setPlaceholder("Make the text clearer.").onChange((value) => (purpose = value));
    text.inputEl.setAttribute("aria-label", "What it does");
  });
  const message = contentEl.createDiv({ cls: "skill-runner-skill-problem", attr: { role: "alert" } });

  function showProblem(problem: Problem | null): void {
    shownProblem = problem;
    message.setText(problem?.message ?? "");
    for (const severity of ["warning", "error"]) message.toggleClass(`is-${severity}`, problem?.severity === severity);
    createButton.setText(problem?.severity === "warning" ? "Create anyway" : "Create");
  }

  async function submitForm(): Promise<void> {
    if (isSubmitting) return;
    isSubmitting = true;
    const problem = await createSkill(name.trim(), purpose.trim(), shownProblem?.severity === "warning");
    isSubmitting = false;
    if (problem) showProblem(problem);
    else modal.close();
  }

  const buttons = contentEl.createDiv("modal-button-container");
  const createButton = buttons.createEl("button", { cls: "mod-cta", text: "Create" });
  createButton.addEventListener("click", () => void submitForm());
  buttons.createEl("button", { text: "Cancel" }).addEventListener("click", () => modal.close());
  for (const input of Array.from(contentEl.querySelectorAll("input"))) {
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (!event.repeat) void submitForm();
    });
  }
  modal.open();
  contentEl.querySelector("input")?.focus();
}
