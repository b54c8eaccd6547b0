import { setIcon } from "obsidian";
import type { RunState } from "../../../core/runs/state.ts";
import { attachMenu, createButton, createIconButton, type KeyBinding } from "../../components/controls.ts";

/** A command that another part of the plugin adds to the dialog, such as moving the run to another presenter. */
export interface PreviewCommand {
  readonly label: string;
  /** A Lucide icon's name. */
  readonly icon: string;
  /** `menu` is an item of the More menu. `toolbar` is a button beside that menu, which a narrow window reduces to its icon. */
  readonly placement: "menu" | "toolbar";
  readonly keyBinding?: KeyBinding;
  /** The command is hidden while this is false. Called for each render, so it must be cheap. */
  isAvailable(run: RunState): boolean;
  /** `closeDialog` is for a command that continues elsewhere. Call it first: closing restores the focus. */
  execute(closeDialog: () => void): void;
}

/** Creates the buttons and the More menu for `commands`. Returns their render function. */
export function createCommandBar(
  parent: HTMLElement,
  commands: readonly PreviewCommand[],
  closeDialog: () => void,
): (run: RunState) => void {
  const root = parent.createDiv({ cls: "skill-runner-commands" });
  let menuCommands: PreviewCommand[] = [];
  const menuButton = createIconButton(root, "ellipsis", "More");
  attachMenu(menuButton, (menu) => {
    for (const command of menuCommands) {
      menu.addItem((item) =>
        item
          .setTitle(command.label)
          .setIcon(command.icon)
          .onClick(() => command.execute(closeDialog)),
      );
    }
  });
  const buttons = commands
    .filter(({ placement }) => placement === "toolbar")
    .map((command) => {
      const el = createButton(root, command.label, () => command.execute(closeDialog), command.keyBinding);
      el.addClass("skill-runner-quiet");
      el.setAttr("aria-label", command.label);
      setIcon(el.createDiv({ prepend: true, attr: { "aria-hidden": "true" } }), command.icon);
      return { command, el };
    });

  return (run) => {
    menuCommands = commands.filter((command) => command.placement === "menu" && command.isAvailable(run));
    menuButton.toggle(menuCommands.length > 0);
    for (const { command, el } of buttons) el.toggle(command.isAvailable(run));
  };
}
