import { Menu, Platform, setIcon, type Modifier } from "obsidian";

export interface KeyBinding {
  readonly modifiers: Modifier[];
  readonly key: string;
}

const KEY_NAMES: Record<string, string> = { Enter: "↵", Escape: "Esc" };

export function formatKeyBinding({ modifiers, key }: KeyBinding): string {
  const names = modifiers.map((name) => (name === "Shift" ? "⇧" : Platform.isMacOS ? "⌘" : "Ctrl"));
  return [...names, KEY_NAMES[key] ?? key].join(Platform.isMacOS ? "" : " ");
}

/** Ignores the second click of a double click, which would reach whichever button the first click put in its position. */
export function createButton(
  parent: HTMLElement | DocumentFragment,
  text: string,
  onClick: () => void,
  keyBinding?: KeyBinding,
): HTMLButtonElement {
  const el = parent.createEl("button", { attr: { type: "button" } });
  el.createSpan({ text });
  el.addEventListener("click", (event) => {
    if (event.detail <= 1) onClick();
  });
  if (keyBinding) {
    const names = keyBinding.modifiers.map((name) => (name === "Mod" ? (Platform.isMacOS ? "Meta" : "Control") : name));
    el.setAttr("aria-keyshortcuts", [...names, keyBinding.key].join("+"));
    el.createEl("kbd", {
      cls: "skill-runner-keys",
      text: formatKeyBinding(keyBinding),
      attr: { "aria-hidden": "true" },
    });
  }
  return el;
}

export function createIconButton(
  parent: HTMLElement,
  icon: string,
  label: string,
  onClick?: () => void,
): HTMLButtonElement {
  const el = parent.createEl("button", { cls: "clickable-icon", attr: { type: "button", "aria-label": label } });
  setIcon(el, icon);
  if (onClick) el.addEventListener("click", onClick);
  return el;
}

/** Makes `button` open a menu below itself. `addItems` is called each time, so the items are current. */
export function attachMenu(button: HTMLElement, addItems: (menu: Menu) => void): void {
  button.setAttr("aria-haspopup", "menu");
  button.addEventListener("click", () => {
    const menu = new Menu();
    addItems(menu);
    const { left, bottom } = button.getBoundingClientRect();
    menu.showAtPosition({ x: left, y: bottom }, button.doc);
  });
}

export function createCheckbox(parent: HTMLElement, text: string, isChecked: boolean): HTMLInputElement {
  const label = parent.createEl("label", { cls: "skill-runner-checkbox" });
  const checkbox = label.createEl("input", { type: "checkbox" });
  checkbox.checked = isChecked;
  label.createSpan({ text });
  return checkbox;
}

/** Sets `text` only if it differs, so that a screen reader does not announce an unchanged live region again. */
export function updateText(el: HTMLElement, text: string): void {
  if (el.textContent !== text) el.setText(text);
}

/** Returns a function that calls `render` only if `dependencies` differ, by identity, from those of its previous call. */
export function createRenderGuard(): (dependencies: readonly unknown[], render: () => void) => void {
  let previous: readonly unknown[] | null = null;
  return (dependencies, render) => {
    if (previous?.length === dependencies.length && previous.every((value, index) => value === dependencies[index]))
      return;
    previous = dependencies;
    render();
  };
}
