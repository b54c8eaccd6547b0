const LINES_PER_BLOCK = 20;

export interface TextView {
  /** Appends `text`. The cost does not depend on the number of lines already rendered. */
  append(text: string): void;
}

/** Renders plain text with one element per line, so that the browser lays out only visible lines and the last line. */
export function createTextView(parent: HTMLElement, formatLine = (line: string) => line): TextView {
  const root = parent.createDiv({ cls: "skill-runner-text" });
  let block = root;
  let lineCount = 0;
  let currentLineText = "";
  const addLine = () => {
    if (++lineCount % LINES_PER_BLOCK === 0) block = root.createDiv({ cls: "skill-runner-block" });
    return block.createDiv({ cls: "skill-runner-line", attr: { dir: "auto" } });
  };
  let line = addLine();
  return {
    append(text) {
      text.split("\n").forEach((segment, index) => {
        // Reuses the element of a line that `formatLine` emptied, such as a delimiter tag, so that it leaves no blank line.
        if (index > 0 && (currentLineText === "" || line.textContent !== "")) line = addLine();
        currentLineText = index > 0 ? segment : currentLineText + segment;
        line.setText(formatLine(currentLineText));
      });
    },
  };
}

/** Renders `text` in a collapsible section, or returns null if it is blank. */
export function renderAside(parent: HTMLElement, title: string, text: string, isOpen: boolean): HTMLElement | null {
  if (!text.trim()) return null;
  const details = createAside(parent, title, isOpen);
  createTextView(details).append(text.trim());
  return details;
}

export function createAside(parent: HTMLElement, title: string, isOpen: boolean): HTMLElement {
  const details = parent.createEl("details", { cls: "skill-runner-aside" });
  details.open = isOpen;
  details.createEl("summary", { text: title });
  return details;
}
