import { defaultKeymap, history, historyKeymap, redo, undo } from "@codemirror/commands";
import { Compartment, EditorSelection, EditorState, StateField } from "@codemirror/state";
import { drawSelection, EditorView, keymap } from "@codemirror/view";
import { createLivePreview, TableCellEditor } from "./live-preview.ts";
import { Menu } from "./ui/menu.ts";

export const editorInfoField = StateField.define({ create: () => null, update: (info) => info });
export const editorEditorField = StateField.define({ create: () => null, update: (view) => view });
export const editorLivePreviewField = StateField.define({ create: () => false, update: (on) => on });

const pluginExtensions = new Compartment();

export class Editor {
  #info;
  #onChange;
  /** The open cell of a Live Preview table. */
  #cell = null;

  /** `info` is passed to commands and `editorInfoField`. `onChange` receives each ViewUpdate that changes the text. */
  constructor(parent, info, onChange) {
    this.#info = info;
    this.#onChange = onChange;
    this.cm = new EditorView({ parent });
    this.reset("");
    info.app.workspace.editors.add(this);
    this.cm.contentDOM.addEventListener("focus", () => (info.app.workspace.activeEditor = info));
    this.cm.dom.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      const menu = new Menu();
      info.app.workspace.trigger("editor-menu", menu, this, info);
      menu.showAtMouseEvent(event);
    });
  }
  /** Replaces the state and reuses the view, as when a tab opens another note. */
  reset(doc) {
    const { workspace } = this.#info.app;
    this.closeCell();
    const extensions = [
      this.#createSharedExtensions(() => this.cm),
      workspace.isLivePreview ? createLivePreview(() => this.#cell) : [],
      history(),
      drawSelection(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorState.allowMultipleSelections.of(true),
      EditorView.lineWrapping,
      EditorView.perLineTextDirection.of(true),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.#onChange(update);
        workspace.trigger("editor-change", this, this.#info);
      }),
    ];
    this.cm.setState(EditorState.create({ doc, extensions }));
  }
  /** A cell's view gets the plugins' extensions too, and its `editorInfoField` is the note's. */
  #createSharedExtensions(getView) {
    const { workspace } = this.#info.app;
    return [
      editorInfoField.init(() => this.#info),
      editorEditorField.init(getView),
      editorLivePreviewField.init(() => workspace.isLivePreview),
      pluginExtensions.of([...workspace.editorExtensions]),
    ];
  }
  /** `cm` stays the note's view while a cell is open. */
  get activeCM() {
    return this.#cell?.view ?? this.cm;
  }
  get inTableCell() {
    return this.#cell !== null;
  }
  openCell(source) {
    this.closeCell();
    this.#cell = new TableCellEditor(
      this.cm,
      source,
      this.#createSharedExtensions(() => this.activeCM),
    );
  }
  closeCell() {
    const cell = this.#cell;
    this.#cell = null;
    cell?.destroy();
  }
  reconfigure() {
    this.cm.dispatch({ effects: pluginExtensions.reconfigure([...this.#info.app.workspace.editorExtensions]) });
  }
  destroy() {
    this.#info.app.workspace.editors.delete(this);
    this.closeCell();
    this.cm.destroy();
  }

  posToOffset({ line, ch }) {
    const { doc } = this.cm.state;
    return line >= doc.lines ? doc.length : Math.min(doc.line(line + 1).from + ch, doc.line(line + 1).to);
  }
  offsetToPos(offset) {
    const line = this.cm.state.doc.lineAt(offset);
    return { line: line.number - 1, ch: offset - line.from };
  }
  getDoc() {
    return this;
  }
  getValue() {
    return this.cm.state.doc.toString();
  }
  setValue(insert) {
    this.cm.dispatch({ changes: { from: 0, to: this.cm.state.doc.length, insert } });
  }
  getLine(line) {
    return this.cm.state.doc.line(line + 1).text;
  }
  lineCount() {
    return this.cm.state.doc.lines;
  }
  lastLine() {
    return this.lineCount() - 1;
  }
  getRange(from, to) {
    return this.cm.state.sliceDoc(this.posToOffset(from), this.posToOffset(to));
  }
  getSelection() {
    return this.getRange(this.getCursor("from"), this.getCursor("to"));
  }
  somethingSelected() {
    return this.cm.state.selection.ranges.some((range) => !range.empty);
  }
  getCursor(side = "head") {
    return this.offsetToPos(this.cm.state.selection.main[side]);
  }
  listSelections() {
    const { ranges } = this.cm.state.selection;
    return ranges.map(({ anchor, head }) => ({ anchor: this.offsetToPos(anchor), head: this.offsetToPos(head) }));
  }
  setCursor(position, ch = 0) {
    this.setSelection(typeof position === "number" ? { line: position, ch } : position);
  }
  setSelection(anchor, head) {
    this.setSelections([{ anchor, head }]);
  }
  setSelections(selections, main) {
    const range = ({ anchor, head = anchor }) =>
      EditorSelection.range(this.posToOffset(anchor), this.posToOffset(head));
    this.cm.dispatch({ selection: EditorSelection.create(selections.map(range), main), scrollIntoView: true });
  }
  replaceSelection(text, userEvent) {
    this.cm.dispatch(this.cm.state.replaceSelection(text), { userEvent, scrollIntoView: true });
  }
  replaceRange(text, from, to, origin) {
    this.transaction({ changes: [{ text, from, to }] }, origin);
  }
  transaction({ changes = [], replaceSelection, selection, selections = selection && [selection] }, userEvent) {
    const toChangeSpec = ({ text, from, to = from }) => ({
      from: this.posToOffset(from),
      to: this.posToOffset(to),
      insert: text,
    });
    if (replaceSelection !== undefined) this.replaceSelection(replaceSelection, userEvent);
    this.cm.dispatch({ changes: changes.map(toChangeSpec), userEvent });
    if (selections) this.setSelections(selections.map(({ from, to }) => ({ anchor: from, head: to })));
  }
  focus() {
    this.cm.focus();
  }
  blur() {
    this.cm.contentDOM.blur();
  }
  hasFocus() {
    return this.cm.hasFocus;
  }
  getScrollInfo() {
    return { top: this.cm.scrollDOM.scrollTop, left: this.cm.scrollDOM.scrollLeft };
  }
  scrollTo(left, top) {
    this.cm.scrollDOM.scrollTo({ left: left ?? undefined, top: top ?? undefined });
  }
  scrollIntoView({ from }, center) {
    this.cm.dispatch({
      effects: EditorView.scrollIntoView(this.posToOffset(from), { y: center ? "center" : "nearest" }),
    });
  }
  undo() {
    undo(this.cm);
  }
  redo() {
    redo(this.cm);
  }
}
