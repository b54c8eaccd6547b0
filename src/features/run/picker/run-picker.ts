import { SuggestModal, type App } from "obsidian";

export interface RunPickerItem {
  readonly title: string;
  readonly passage: string;
  open(): void;
}

export class RunPicker extends SuggestModal<RunPickerItem> {
  private readonly runs: readonly RunPickerItem[];

  constructor(app: App, runs: readonly RunPickerItem[]) {
    super(app);
    this.runs = runs;
    this.setPlaceholder("Reopen a run…");
  }

  getSuggestions(query: string): RunPickerItem[] {
    return this.runs.filter(({ title, passage }) => `${title} ${passage}`.toLowerCase().includes(query.toLowerCase()));
  }

  renderSuggestion({ title, passage }: RunPickerItem, el: HTMLElement): void {
    el.createDiv({ text: title });
    el.createDiv({ cls: "skill-runner-option-note", text: passage.slice(0, 300), attr: { dir: "auto" } });
  }

  onChooseSuggestion(run: RunPickerItem): void {
    run.open();
  }
}
