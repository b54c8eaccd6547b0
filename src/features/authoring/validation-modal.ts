import { Modal, type App } from "obsidian";
import type { VaultAnalysis } from "../../core/authoring/compile/analysis.ts";
import { formatNoteCounts, formatProblemSummary } from "../../core/authoring/report.ts";
import { collectNotePaths, renderNoteProblems, type OpenNote } from "./note-problems.ts";

export class ValidationModal extends Modal {
  constructor(app: App, { counts, problems, notes }: VaultAnalysis, openNote: OpenNote) {
    super(app);
    this.setTitle("Authored notes");
    this.modalEl.addClass("skill-runner-plan");
    this.contentEl.createEl("p", { text: `${formatNoteCounts(counts)}. ${formatProblemSummary(problems)}` });
    renderNoteProblems(
      this.contentEl.createDiv("skill-runner-plan-body"),
      problems,
      collectNotePaths(problems, notes),
      (path) => {
        this.close();
        openNote(path);
      },
    );
  }
}
