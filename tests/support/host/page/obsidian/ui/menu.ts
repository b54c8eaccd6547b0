import { Component } from "../events.ts";
import { Scope } from "../keymap.ts";
import { setIcon } from "./icons.ts";

export class MenuItem {
  constructor(menu) {
    this.dom = menu.dom.createDiv("menu-item");
    this.iconEl = this.dom.createDiv("menu-item-icon");
    this.titleEl = this.dom.createDiv("menu-item-title");
    this.choose = (event) => {
      if (this.dom.matches(".is-disabled, .is-label")) return;
      menu.hide();
      this.callback?.(event);
    };
    this.dom.addEventListener("click", this.choose);
  }
  #toggleClass(name, on) {
    this.dom.toggleClass(name, on);
    return this;
  }
  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }
  setIcon(icon) {
    if (icon) setIcon(this.iconEl, icon);
    else this.iconEl.empty();
    return this;
  }
  setChecked(on) {
    return this.#toggleClass("mod-checked", on);
  }
  setDisabled(on) {
    return this.#toggleClass("is-disabled", on);
  }
  setWarning(on) {
    return this.#toggleClass("is-warning", on);
  }
  setIsLabel(on) {
    return this.#toggleClass("is-label", on);
  }
  setSection(section) {
    this.dom.dataset.section = section;
    return this;
  }
  onClick(callback) {
    this.callback = callback;
    return this;
  }
}

export class Menu extends Component {
  dom = createDiv("menu");
  items = [];
  scope = new Scope();
  #selectedIndex = -1;

  constructor() {
    super();
    const keys = {
      Escape: () => this.hide(),
      ArrowDown: () => this.#selectItem(this.#selectedIndex + 1),
      ArrowUp: () => this.#selectItem(Math.max(this.#selectedIndex, 0) - 1),
      Enter: (event) => this.items[this.#selectedIndex]?.choose(event),
    };
    for (const [key, handleKey] of Object.entries(keys))
      this.scope.register([], key, (event) => {
        handleKey(event);
        return false;
      });
  }
  #selectItem(index) {
    this.#selectedIndex = (index + this.items.length) % this.items.length;
    this.items.forEach((item, itemIndex) => item.dom.toggleClass("selected", itemIndex === this.#selectedIndex));
  }
  addItem(configure) {
    this.items.push(new MenuItem(this));
    configure(this.items.at(-1));
    return this;
  }
  addSeparator() {
    this.dom.createDiv("menu-separator");
    return this;
  }
  setNoIcon() {
    this.dom.addClass("mod-no-icon");
    return this;
  }
  setUseNativeMenu() {
    return this;
  }
  setParentElement() {
    return this;
  }
  showAtMouseEvent(event) {
    return this.showAtPosition({ x: event.clientX, y: event.clientY }, event.doc);
  }
  showAtPosition({ x, y }, doc = activeDocument) {
    if (this.items.length === 0) return this;
    doc.body.append(this.dom);
    const left = Math.min(x, doc.win.innerWidth - this.dom.offsetWidth);
    const top = Math.min(y, doc.win.innerHeight - this.dom.offsetHeight);
    this.dom.setCssStyles({ left: `${left}px`, top: `${top}px` });
    this.load();
    app.keymap.pushScope(this.scope);
    this.registerDomEvent(doc, "mousedown", (event) => this.dom.contains(event.target) || this.hide());
    return this;
  }
  hide() {
    this.dom.detach();
    app.keymap.popScope(this.scope);
    this.unload();
    return this;
  }
  close() {
    this.hide();
  }
  onHide(callback) {
    this.register(callback);
  }
}
