import type { Attempt, RunState } from "../../../core/runs/state.ts";
import type { Settings } from "../../../core/settings/schema.ts";
import type { SettingsStore } from "../../../core/settings/store.ts";
import { getSkillPreference, updateSkillPreference } from "../../../core/skills/settings.ts";
import { showNotice } from "../../components/notices.ts";

export const PREFER_MODEL_LABEL = "Use this model for this skill";

/** The skill's preference that selects the model of `attempt`. Null without a skill, a model or its connection. */
export function getModelChoice(settings: Settings, { input }: RunState, attempt: Attempt | null | undefined) {
  const destination = attempt?.destination;
  if (!input.skill || !destination || !settings.connections.some(({ id }) => id === destination.connectionId))
    return null;
  const { connectionId: connection, model } = destination;
  const current = getSkillPreference(settings.skills, input.skill.name);
  const isPreferred = current.connection === connection && current.model === model;
  return { skillName: input.skill.name, connection, model, isPreferred };
}

export function savePreferredModel(store: SettingsStore, state: RunState, attempt: Attempt | null | undefined): void {
  const choice = getModelChoice(store.get(), state, attempt);
  if (!choice) return;
  const { skillName, connection, model } = choice;
  void store.update((settings) => ({
    ...settings,
    skills: updateSkillPreference(settings.skills, skillName, { connection, model }),
  }));
  showNotice(`${skillName} now uses ${model}. You can change that in the Skills view.`);
}
