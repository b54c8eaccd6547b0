import type { App } from "obsidian";
import { createFailure, createSuccess, type Result } from "../../core/base/problem.ts";
import { isDivisible } from "../../core/generation/blocks/groups.ts";
import { createFirstGroupRequest } from "../../core/generation/blocks/plan-groups.ts";
import { NO_REFERENCES } from "../../core/generation/create-request.ts";
import { planChatRequest } from "../../core/generation/generate.ts";
import { buildChatRequest } from "../../core/generation/prompt/chat-request.ts";
import type { RunRequest } from "../../core/generation/request.ts";
import { describeDestination, resolveTarget, type ModelTarget } from "../../core/generation/target.ts";
import type { Connection } from "../../core/providers/connection.ts";
import { listModels } from "../../core/providers/models.ts";
import type { ModelOverrides } from "../../core/runs/state.ts";
import type { Settings } from "../../core/settings/schema.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { resolveReferences, type ReferenceResolution } from "../../core/skills/references/resolver.ts";
import { EXPECTED_CHANGES, type ExpectedChange } from "../../core/skills/expected-changes.ts";
import {
  getExpectedChanges,
  getSkillPreference,
  updateSkillPreference,
  worksByBlock,
} from "../../core/skills/settings.ts";
import type { Skill } from "../../core/skills/skill.ts";
import { createObsidianEndpoint } from "../../hosts/obsidian/endpoint.ts";
import type { PlannedRequest } from "./preview/context-panel.ts";

/** Precedence: `overrides`, the skill's preference, the default. A deleted connection is an error, with no fallback. */
function resolveConnection(settings: Settings, skill: Skill | null, overrides: ModelOverrides): Result<Connection> {
  const preference = skill ? getSkillPreference(settings.skills, skill.name) : null;
  const defaultId = preference?.connection || settings.connection;
  const id = overrides.connection ?? defaultId;
  const connection = settings.connections.find((candidate) => candidate.id === id);
  if (!connection) {
    const location = preference?.connection === id ? "for this skill in the Skills view" : "in the settings";
    return createFailure("no-connection", `The chosen connection no longer exists. Choose another ${location}.`);
  }
  return createSuccess({
    ...connection,
    model: overrides.model ?? ((id === defaultId && preference?.model) || connection.model),
    temperature: overrides.temperature ?? connection.temperature,
    minOutputLimit: overrides.minOutputLimit,
  });
}

/** Applies the current settings to one skill: which files it sends, and to which model. */
export function createSkillSetup(app: App, store: SettingsStore, skill: Skill | null) {
  async function createEndpoint(overrides: ModelOverrides) {
    const connection = resolveConnection(store.get(), skill, overrides);
    return connection.ok ? createObsidianEndpoint(app, connection.value) : connection;
  }

  async function resolveSkillTarget(overrides: ModelOverrides, signal?: AbortSignal): Promise<Result<ModelTarget>> {
    const endpoint = await createEndpoint(overrides);
    return endpoint.ok ? resolveTarget(endpoint.value, signal) : endpoint;
  }

  return {
    resolveTarget: resolveSkillTarget,

    /** The overrides with which a run without this skill goes to the same connection and model. */
    resolveOverrides(overrides: ModelOverrides): Result<ModelOverrides> {
      const connection = resolveConnection(store.get(), skill, overrides);
      return connection.ok
        ? createSuccess({ connection: connection.value.id, model: connection.value.model })
        : connection;
    },

    resolveReferences(): Promise<ReferenceResolution> {
      if (!skill) return Promise.resolve(NO_REFERENCES);
      const { skills } = store.get();
      return resolveReferences(skill, { budget: skills.budget, ...getSkillPreference(skills, skill.name) });
    },

    async planRequest(wholeRequest: RunRequest): Promise<PlannedRequest> {
      const isPart = worksByBlock(skill, store.get().skills) && isDivisible(wholeRequest);
      const request = isPart ? createFirstGroupRequest(wholeRequest) : wholeRequest;
      const target = await resolveSkillTarget({});
      if (!target.ok) return { request: buildChatRequest(request), destination: target, isPart };
      return {
        request: (await planChatRequest(request, target.value)).chatRequest,
        destination: createSuccess(describeDestination(target.value)),
        isPart,
      };
    },

    async listModelIds(connectionId: string): Promise<string[]> {
      const endpoint = await createEndpoint({ connection: connectionId || undefined });
      const models = endpoint.ok ? await listModels(endpoint.value) : endpoint;
      return models.ok ? models.value.map(({ id }) => id) : [];
    },

    /** Stores whether `change` is expected of the skill. A list equal to the declared one is stored as no override. */
    setChangeExpected(change: ExpectedChange, isExpected: boolean): void {
      if (!skill) return;
      void store.update((settings) => {
        const current = getExpectedChanges(skill, settings.skills);
        const list = EXPECTED_CHANGES.filter((each) => (each === change ? isExpected : current.includes(each)));
        const changes = list.join() === getExpectedChanges(skill).join() ? null : list;
        return { ...settings, skills: updateSkillPreference(settings.skills, skill.name, { changes }) };
      });
    },

    setFileIncluded(path: string, isIncluded: boolean): void {
      if (!skill) return;
      void store.update((settings) => {
        const { excluded, included } = getSkillPreference(settings.skills, skill.name);
        const setMembership = (paths: readonly string[], isMember: boolean) => [
          ...paths.filter((otherPath) => otherPath !== path),
          ...(isMember ? [path] : []),
        ];
        const change = {
          excluded: setMembership(excluded, !isIncluded),
          included: setMembership(included, isIncluded),
        };
        return { ...settings, skills: updateSkillPreference(settings.skills, skill.name, change) };
      });
    },
  };
}

export type SkillSetup = ReturnType<typeof createSkillSetup>;
