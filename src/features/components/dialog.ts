import { Modal, Scope, type App } from "obsidian";
import type { KeyBinding } from "./controls.ts";

const FOCUSABLE_SELECTOR = "button, input, select, textarea, summary, [tabindex]";

let dialogCount = 0;

/** A modal that handles every key itself, including Escape. `close` disables its input and calls `onClosing` synchronously. */
export class KeyboardModal extends Modal {
  private isClosed = false;
  private readonly onClosing: () => void;

  constructor(app: App, onClosing: () => void) {
    super(app);
    this.onClosing = onClosing;
    // The default scope closes the modal on Escape before any other handler runs, so it is replaced. It also traps the
    // focus, which `wrapFocus` does instead.
    this.scope = new Scope();
    this.registerKey({ modifiers: [], key: "Tab" }, () => this.wrapFocus(1), { repeats: true });
    this.registerKey({ modifiers: ["Shift"], key: "Tab" }, () => this.wrapFocus(-1), { repeats: true });
    // One dialog can open over another.
    this.titleEl.id = `skill-runner-title-${++dialogCount}`;
    this.modalEl.setAttrs({ role: "dialog", "aria-modal": "true", "aria-labelledby": this.titleEl.id });
  }

  /** `handler` returns false to leave the key unhandled. It is not called during IME composition, or for auto-repeat unless `repeats`. */
  registerKey({ modifiers, key }: KeyBinding, handler: () => boolean | void, { repeats = false } = {}): void {
    this.scope.register(modifiers, key, (event) => {
      if (event.isComposing) return true;
      return !this.isClosed && (repeats || !event.repeat) && handler() === false;
    });
  }

  /** Idempotent. On mobile `onClose` runs only after an animation, during which a second tap must have no effect. */
  override close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.contentEl.inert = true;
    this.onClosing();
    super.close();
  }

  private wrapFocus(direction: 1 | -1): boolean {
    const tabStops = this.contentEl
      .findAll(FOCUSABLE_SELECTOR)
      .filter((el) => el.tabIndex >= 0 && el.isShown() && !el.matches(":disabled"));
    const [last, first] = direction === 1 ? [tabStops.at(-1), tabStops[0]] : [tabStops[0], tabStops.at(-1)];
    const focused = this.contentEl.doc.activeElement;
    if (focused !== last && this.contentEl.contains(focused)) return false;
    first?.focus();
    return true;
  }
}
