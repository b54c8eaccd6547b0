import { ConfirmationModal, Notice, type App } from "obsidian";
import type { NoteMark } from "../../core/authoring/notes/mark.ts";
import type { ReplacedProperty } from "../../core/authoring/notes/write-mark.ts";
import type { AuthoringService } from "../../core/authoring/service.ts";
import { notifyProblems } from "../components/notices.ts";
import { chooseKind, chooseParent } from "./mark-modals.ts";

/** Asks for the kind and the parent of the note at `path`, and marks it. Asks again before it overwrites a value. */
export async function startMarking(app: App, authoring: AuthoringService, path: string): Promise<void> {
  const parents = await authoring.listParentCandidates(path);
  if (!parents.ok) return notifyProblems([parents.problem], "Not marked");

  async function applyMark(mark: NoteMark, confirmed: readonly ReplacedProperty[] = []): Promise<void> {
    const replaced: ReplacedProperty[] = [];
    const marked = await authoring.markNote(path, mark, (property) => {
      replaced.push(property);
      return confirmed.some(({ key, value }) => key === property.key && value === property.value);
    });
    if (marked.ok) {
      const { kind, root, parent } = marked.value;
      new Notice(`Marked as ${root ? "the root " : ""}${kind}${parent ? `, under ${parent}` : ""}.`);
    } else if (marked.problem.code === "mark-overwrites") {
      new ConfirmationModal(app)
        .setTitle("Overwrite properties?")
        .setContent(marked.problem.message)
        .addButton((button) =>
          button
            .setButtonText("Overwrite")
            .setDestructive()
            .onClick(() => void applyMark(mark, replaced)),
        )
        // The focus is on Cancel, because the previous two dialogs were also answered with Enter.
        .addButton((button) => button.setButtonText("Cancel").setCancel().setInitialFocus())
        .open();
    } else notifyProblems([marked.problem], "Not marked");
  }

  chooseKind(app, (kind) => {
    const canBeRoot = kind === "agent" && !parents.value.some(({ root }) => root);
    if (kind === "command" || (parents.value.length === 0 && !canBeRoot)) void applyMark({ kind });
    else chooseParent(app, parents.value, canBeRoot, (position) => void applyMark({ kind, ...position }));
  });
}
