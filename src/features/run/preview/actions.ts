import { createButton, createRenderGuard, type KeyBinding } from "../../components/controls.ts";
import { KEY_BINDINGS } from "./key-bindings.ts";

export interface DialogAction {
  readonly id: string;
  readonly label: string;
  readonly keyBinding?: KeyBinding;
  readonly isEnabled: boolean;
  execute(): void;
}

export interface ActionSet {
  /** In display order, which does not depend on `mainId`. */
  readonly actions: readonly DialogAction[];
  /** The action that is highlighted, and that Mod+Enter applies. */
  readonly mainId: string | null;
}

/** The row with one button for each action. */
export function createActionButtons(parent: HTMLElement) {
  const row = parent.createDiv({ cls: "skill-runner-actions" });
  const renderIfChanged = createRenderGuard();
  let current: ActionSet = { actions: [], mainId: null };
  let buttons: HTMLButtonElement[] = [];

  function executeAction(action: DialogAction | undefined): void {
    if (action?.isEnabled) action.execute();
  }

  function createActionButton({ id, label, keyBinding }: DialogAction, index: number): HTMLButtonElement {
    const isMain = id === current.mainId;
    const onClick = () => executeAction(current.actions[index]);
    const button = createButton(row, label, onClick, isMain ? KEY_BINDINGS.mainAction : keyBinding);
    button.toggleClass("mod-cta", isMain);
    return button;
  }

  return {
    executeMainAction: () => executeAction(current.actions.find(({ id }) => id === current.mainId)),
    executeKeyBinding: (keys: KeyBinding) =>
      executeAction(current.actions.find(({ keyBinding }) => keyBinding === keys)),
    render(actionSet: ActionSet): void {
      const { actions, mainId } = (current = actionSet);
      renderIfChanged([mainId, ...actions.map(({ id }) => id)], () => {
        row.empty();
        buttons = actions.map(createActionButton);
      });
      buttons.forEach((button, index) => (button.disabled = !actions[index]?.isEnabled));
    },
  };
}
