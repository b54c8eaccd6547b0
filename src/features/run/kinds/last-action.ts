import { getUsableReview, type RunState } from "../../../core/runs/state.ts";
import type { SettingsStore } from "../../../core/settings/store.ts";
import { DOCUMENT_ACTION_IDS, getSkillPreference, updateSkillPreference } from "../../../core/skills/settings.ts";
import { getDocumentFile } from "./document-view.ts";

export const loadLastDocumentAction = (store: SettingsStore, { input: { skill } }: RunState): string | null =>
  skill && getSkillPreference(store.get().skills, skill.name).lastAction;

/** Stores `actionId` for the skill of `run` if the result is a Markdown document. A canvas or a base has a fixed main action. */
export function saveLastDocumentAction(store: SettingsStore, run: RunState, actionId: string): void {
  const { skill, outputKind } = run.input;
  const review = outputKind === "document" ? getUsableReview(run) : null;
  const lastAction = DOCUMENT_ACTION_IDS.find((id) => id === actionId);
  if (!skill || !review || !lastAction || getDocumentFile(review).extension !== "md") return;
  if (lastAction === loadLastDocumentAction(store, run)) return;
  void store.update((settings) => ({
    ...settings,
    skills: updateSkillPreference(settings.skills, skill.name, { lastAction }),
  }));
}
