import { Modal, type App, type TFile } from "obsidian";
import { suggestNoteName } from "../../../core/runs/new-note/note-name.ts";
import { appendSourceCard, appendSourceLink } from "../../../core/runs/new-note/source-link.ts";
import { createNote, resolveNewNotePath } from "../../../hosts/obsidian/create-note.ts";
import { createButton, createCheckbox } from "../../components/controls.ts";

export interface NewNoteForm {
  /** Untrusted: the name is derived from it. */
  readonly title: string;
  /** Without the dot. */
  readonly extension: string;
  readonly content: string;
  /** The note that the run read. Null if it is not in the vault. */
  readonly sourceFile: TFile | null;
  /** Whether a link can be inserted below the passage. */
  readonly canInsertLink: boolean;
  /** Called after the modal has closed. */
  onCreate(file: TFile, shouldInsertLink: boolean): void;
}

/** Asks for a name and creates the file. After a failure the modal stays open, with its input. */
export function openNewNoteModal(app: App, form: NewNoteForm): Modal {
  const { extension, content, sourceFile } = form;
  const isMarkdown = extension === "md";
  const modal = new Modal(app).setTitle(`New ${isMarkdown ? "note" : extension}`);
  modal.modalEl.addClass("skill-runner-new-note");
  const { contentEl } = modal;
  const resolvePath = (name: string) =>
    resolveNewNotePath(app, name, { sourcePath: sourceFile?.path ?? "", extension });
  const isTaken = (name: string) => {
    const path = resolvePath(name);
    return !path.ok && path.problem.code === "name-taken";
  };

  const nameInput = contentEl.createEl("input", {
    type: "text",
    value: suggestNoteName(form.title, isTaken),
    attr: { "aria-label": "Name", dir: "auto", enterkeyhint: "done" },
  });
  const status = contentEl.createDiv({ cls: "skill-runner-label", attr: { role: "status" } });
  // The format of a base has no links.
  const linkBack =
    sourceFile && extension !== "base" ? createCheckbox(contentEl, `Link back to ${sourceFile.basename}`, true) : null;
  const insertLink =
    sourceFile && form.canInsertLink ? createCheckbox(contentEl, "Insert a link to it below the passage", false) : null;
  const buttons = contentEl.createDiv("modal-button-container");
  const submitButton = createButton(buttons, "Create", () => void submitForm());
  submitButton.addClass("mod-cta");
  createButton(buttons, "Cancel", () => modal.close());
  let isSubmitting = false;

  function showStatus(text: string, isError: boolean): void {
    status.setText(text);
    status.toggleClass("is-error", isError);
  }

  /** Returns the path for the current name, or null if the name cannot be used. */
  function validateName(): string | null {
    const path = resolvePath(nameInput.value);
    showStatus(path.ok ? `Will be saved as ${path.value}` : path.problem.message, !path.ok);
    nameInput.setAttr("aria-invalid", String(!path.ok));
    submitButton.disabled = !path.ok;
    return path.ok ? path.value : null;
  }

  function getFileContent(path: string): string {
    if (!sourceFile || !linkBack?.checked) return content;
    return isMarkdown
      ? appendSourceLink(content, app.fileManager.generateMarkdownLink(sourceFile, path))
      : appendSourceCard(content, sourceFile.path);
  }

  async function submitForm(): Promise<void> {
    const path = isSubmitting ? null : validateName();
    if (path === null) return;
    isSubmitting = true;
    const file = await createNote(app, path, getFileContent(path));
    // On mobile the modal accepts input while it closes, so `isSubmitting` stays true after a success.
    isSubmitting = file.ok;
    if (!file.ok) return showStatus(file.problem.message, true);
    modal.close();
    form.onCreate(file.value, insertLink?.checked ?? false);
  }

  nameInput.addEventListener("input", validateName);
  for (const modifiers of [[], ["Mod" as const]]) {
    modal.scope.register(modifiers, "Enter", (event) => {
      if (event.isComposing || contentEl.doc.activeElement?.matches("button")) return true;
      if (!event.repeat) void submitForm();
      return false;
    });
  }
  validateName();
  modal.open();
  nameInput.focus();
  nameInput.select();
  return modal;
}
