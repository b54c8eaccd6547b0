import { releaseResource, trackResource } from "../leaks.ts";

const MODIFIER_FLAGS = { Mod: "ctrlKey", Ctrl: "ctrlKey", Meta: "metaKey", Shift: "shiftKey", Alt: "altKey" };

const matchesKeyEvent = ({ modifiers, key }, event) =>
  (key === null || key.toLowerCase() === event.key.toLowerCase()) &&
  (modifiers === null ||
    Object.values(MODIFIER_FLAGS).every(
      (flag) => event[flag] === modifiers.some((name) => MODIFIER_FLAGS[name] === flag),
    ));

export class Scope {
  keys = [];
  constructor(parent) {
    this.parent = parent;
  }
  register(modifiers, key, func) {
    this.keys.push({ scope: this, modifiers, key, func });
    return this.keys.at(-1);
  }
  unregister(handler) {
    this.keys = this.keys.filter((candidate) => candidate !== handler);
  }
  /** The first matching handler consumes the event, unless it is a catch-all that returns `undefined`. */
  handleKey(event) {
    for (const handler of this.keys.filter((candidate) => matchesKeyEvent(candidate, event))) {
      const result = handler.func(event, { key: event.key, vkey: event.key, modifiers: handler.modifiers?.join() });
      if (result !== undefined || handler.key !== null || handler.modifiers !== null) return result;
    }
    return this.parent?.handleKey(event);
  }
}

export class Keymap {
  #stack;
  constructor(rootScope) {
    this.#stack = [rootScope];
  }
  pushScope(scope) {
    this.#stack.push(scope);
    trackResource(scope, "keyboard scope");
  }
  popScope(scope) {
    this.#stack = this.#stack.filter((candidate) => candidate !== scope);
    releaseResource(scope);
  }
  onKeyEvent(event) {
    if (this.#stack.at(-1).handleKey(event) !== false) return;
    event.preventDefault();
    event.stopPropagation();
  }
  static isModifier(event, modifier) {
    return event[MODIFIER_FLAGS[modifier]];
  }
  static isModEvent(event) {
    if (event?.button === 1) return "tab";
    if (!event?.ctrlKey) return false;
    return event.altKey ? (event.shiftKey ? "window" : "split") : "tab";
  }
}
