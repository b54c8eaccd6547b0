import { setIcon } from "obsidian";
import { OUTPUT_KINDS } from "../../../core/skills/output/kind.ts";
import { getSkillPreference, updateSkillPreference } from "../../../core/skills/settings.ts";
import { attachMenu, updateText } from "../../components/controls.ts";
import { KIND_LABELS } from "../../components/kind-labels.ts";
import type { ActiveRun, RunHost } from "../active-run.ts";

/**
 * Creates the menu that changes the output kind of `run`, and returns its render function. It is not a `<select>`: the
 * arrow keys would apply each kind that they pass, and a kind can move the run to another presenter.
 */
export function createKindSwitch(parent: HTMLElement, { session }: ActiveRun, { store }: RunHost): () => void {
  const button = parent.createEl("button", { cls: "skill-runner-kind-switch", attr: { type: "button" } });
  const label = button.createSpan();
  setIcon(button.createSpan({ attr: { "aria-hidden": "true" } }), "chevron-down");
  attachMenu(button, (menu) => {
    const { outputKind, skill } = session.getState().input;
    for (const kind of OUTPUT_KINDS) {
      menu.addItem((item) =>
        item
          .setTitle(KIND_LABELS[kind])
          .setChecked(kind === outputKind)
          .onClick(() => session.setOutputKind(kind)),
      );
    }
    if (!skill) return;
    const isStored = getSkillPreference(store.get().skills, skill.name).output === outputKind;
    const storeKind = () =>
      store.update((settings) => ({
        ...settings,
        skills: updateSkillPreference(settings.skills, skill.name, { output: isStored ? null : outputKind }),
      }));
    menu
      .addSeparator()
      .addItem((item) =>
        item.setTitle(`Always use ${KIND_LABELS[outputKind]} for this skill`).setChecked(isStored).onClick(storeKind),
      );
  });
  return () => {
    const text = KIND_LABELS[session.getState().input.outputKind];
    updateText(label, text);
    button.setAttr("aria-label", `Output kind: ${text}`);
  };
}
