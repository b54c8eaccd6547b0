import { createRenderGuard, formatKeyBinding, type KeyBinding } from "../../components/controls.ts";

const createModBinding = (key: string, shift = false): KeyBinding => ({
  modifiers: shift ? ["Mod", "Shift"] : ["Mod"],
  key,
});

export const KEY_BINDINGS = {
  mainAction: createModBinding("Enter"),
  secondaryAction: createModBinding("Enter", true),
  copy: createModBinding("C", true),
  rerun: createModBinding("R"),
  refine: createModBinding("L"),
  edit: createModBinding("E"),
  keepWriting: createModBinding("K"),
  escape: { modifiers: [], key: "Escape" } satisfies KeyBinding,
};

/** Creates the hints for the key bindings that are not displayed on a button. Returns their render function. */
export function createKeyHints(parent: HTMLElement): (viewCount: number, hasChanges: boolean) => void {
  const hints = parent.createDiv({ cls: "skill-runner-hints" });
  const renderIfChanged = createRenderGuard();
  function addHint(keyBinding: KeyBinding, text: string): void {
    const hint = hints.createSpan();
    hint.createEl("kbd", { cls: "skill-runner-keys", text: formatKeyBinding(keyBinding) });
    hint.appendText(text);
  }
  return (viewCount, hasChanges) =>
    renderIfChanged([viewCount, hasChanges], () => {
      hints.empty();
      if (hasChanges) addHint({ modifiers: [], key: "↑ ↓" }, "change");
      if (hasChanges) addHint({ modifiers: [], key: "Space" }, "accept or reject");
      addHint({ modifiers: [], key: "← →" }, "attempt");
      addHint(KEY_BINDINGS.edit, "edit");
      addHint(createModBinding(`1–${viewCount}`), "view");
    });
}
