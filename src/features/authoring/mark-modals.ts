import { FuzzySuggestModal, type App, type FuzzyMatch } from "obsidian";
import { NOTE_KINDS, type NoteKind } from "../../core/authoring/notes/convention.ts";
import type { NoteMark } from "../../core/authoring/notes/mark.ts";
import type { AuthoredNote } from "../../core/authoring/notes/note.ts";

interface MarkChoice {
  readonly title: string;
  readonly detail: string;
  onChoose(): void;
}

class MarkChoiceModal extends FuzzySuggestModal<MarkChoice> {
  private readonly choices: MarkChoice[];

  constructor(app: App, placeholder: string, choices: MarkChoice[]) {
    super(app);
    this.choices = choices;
    this.setPlaceholder(placeholder);
  }

  getItems = (): MarkChoice[] => this.choices;
  getItemText = ({ title }: MarkChoice): string => title;
  onChooseItem = (choice: MarkChoice): void => choice.onChoose();

  override renderSuggestion({ item }: FuzzyMatch<MarkChoice>, el: HTMLElement): void {
    el.createDiv({ text: item.title });
    el.createDiv({ cls: "skill-runner-tree-remark", text: item.detail });
  }
}

const KIND_LABELS: Readonly<Record<NoteKind, readonly [title: string, detail: string]>> = {
  skill: ["Skill", "Instructions that its agent preloads, and that you can run here"],
  agent: ["Agent", "Owns skills, and delegates to the agents beneath it"],
  policy: ["Policy", "A rule for an agent and all those beneath it"],
  command: ["Command", "A slash command, outside the tree"],
};

export function chooseKind(app: App, onChoose: (kind: NoteKind) => void): void {
  const choices = NOTE_KINDS.map((kind) => ({
    title: KIND_LABELS[kind][0],
    detail: KIND_LABELS[kind][1],
    onChoose: () => onChoose(kind),
  }));
  new MarkChoiceModal(app, "What is this note?", choices).open();
}

/** Calls `onChoose` with the note's position in the tree. `canBeRoot` adds the choice of making it the root agent. */
export function chooseParent(
  app: App,
  agents: readonly AuthoredNote[],
  canBeRoot: boolean,
  onChoose: (position: Pick<NoteMark, "parent" | "root">) => void,
): void {
  const createChoice = (title: string, detail: string, parent: string | null, root = false) => ({
    title,
    detail,
    onChoose: () => onChoose({ parent, root }),
  });
  new MarkChoiceModal(app, "Which agent is its parent?", [
    createChoice("No parent", "It belongs to the root", null),
    ...(canBeRoot ? [createChoice("Make it the root", "Every other agent is beneath it", null, true)] : []),
    ...agents.map(({ label, path }) => createChoice(label, path, path)),
  ]).open();
}
