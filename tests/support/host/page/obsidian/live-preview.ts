/** Live Preview's tables and callouts: block widgets that hide every decoration inside them. */
import { Annotation, EditorState } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

const TABLE = /^\|.*\n\|[-:| ]+$(?:\n\|.*)*/gm;
const CALLOUT = /^> \[!.*(?:\n>.*)*/gm;
const CELL = /(?<=\| *)(?:\\.|[^|\\\s])(?:(?:\\.|[^|\\\n])*(?:\\.|[^|\\\s]))?/g;

/** Marks the transaction that copies a cell's text into the note. */
const cellWriteBack = Annotation.define();

class BlockWidget extends WidgetType {
  constructor(source, isTable) {
    super();
    Object.assign(this, { source, isTable });
  }
  eq({ source }) {
    return source === this.source;
  }
  toDOM() {
    if (!this.isTable) return createDiv({ cls: "cm-embed-block cm-callout", text: this.source.replace(/^> ?/gm, "") });
    const el = createDiv("cm-embed-block cm-table-widget");
    const table = el.createEl("table");
    for (const line of this.source.split("\n").filter((_, index) => index !== 1)) {
      const row = table.createEl("tr");
      for (const [text] of line.matchAll(CELL)) row.createEl("td", { text });
    }
    return el;
  }
  /** A table with an open cell keeps its DOM, which contains that cell's view. */
  updateDOM(el) {
    return this.isTable && el.querySelector(".cm-editor") !== null;
  }
}

function createBlockDecorations({ doc, selection }) {
  const findBlocks = (pattern) =>
    Array.from(doc.toString().matchAll(pattern), ({ 0: source, index }) => ({
      source,
      from: index,
      to: index + source.length,
      isTable: pattern === TABLE,
    }));
  // A callout shows its source while the selection touches it.
  const callouts = findBlocks(CALLOUT).filter(({ from, to }) => selection.main.to < from || selection.main.from > to);
  const ranges = [...findBlocks(TABLE), ...callouts].map(({ source, from, to, isTable }) =>
    Decoration.replace({ widget: new BlockWidget(source, isTable), block: true }).range(from, to),
  );
  return Decoration.set(ranges, true);
}

export const createLivePreview = (getOpenCell) => [
  EditorView.decorations.compute(["doc", "selection"], createBlockDecorations),
  EditorView.updateListener.of(({ changes, transactions }) => {
    if (!transactions.some((transaction) => transaction.annotation(cellWriteBack))) getOpenCell()?.mapRange(changes);
  }),
  EditorState.transactionFilter.of((transaction) => {
    const cell = getOpenCell();
    const isIgnored =
      cell && !transaction.annotation(cellWriteBack) && transaction.changes.touchesRange(cell.from, cell.to);
    return isIgnored ? [] : transaction;
  }),
];

/**
 * The view of the cell whose Markdown is `source`. Its document has real line breaks, which are written back as `<br>`.
 * While it is open, a change to its range that is sent to the note's view does not apply.
 */
export class TableCellEditor {
  constructor(noteView, source, extensions) {
    this.el = noteView.dom.findAll("td").find((cell) => cell.textContent === source);
    if (!this.el) throw new Error(`No table widget has the cell "${source}". Launch the host with livePreview.`);
    this.from = noteView.state.doc.toString().indexOf(source, noteView.posAtDOM(this.el.closest(".cm-table-widget")));
    this.to = this.from + source.length;
    noteView.dispatch({ selection: { anchor: this.from } });
    const writeBack = EditorView.updateListener.of(({ docChanged }) => {
      if (!docChanged) return;
      const changes = { from: this.from, to: this.to, insert: this.getSource() };
      noteView.dispatch({ changes, annotations: cellWriteBack.of(true) });
      this.to = this.from + changes.insert.length;
    });
    this.el.empty();
    const parent = this.el.createDiv("table-cell-wrapper");
    this.view = new EditorView({ parent, doc: source.replaceAll("<br>", "\n"), extensions: [extensions, writeBack] });
    this.view.focus();
  }
  getSource() {
    return this.view.state.doc.toString().replaceAll("\n", "<br>");
  }
  mapRange(changes) {
    [this.from, this.to] = [changes.mapPos(this.from), changes.mapPos(this.to)];
  }
  destroy() {
    this.view.destroy();
    this.el.setText(this.getSource());
  }
}
