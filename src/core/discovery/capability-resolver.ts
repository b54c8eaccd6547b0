import { listRequestCompletions, rankSkills, type Rankable } from "../search/rank.ts";
import { isRiskyCommand } from "./command-classification.ts";
import { COMMAND_SYNONYMS, CORE_PLUGIN_ANNOTATIONS } from "./core-plugins.ts";
import { getSafeCommands, getUsableCommands, type Inventory, type InventoryEntry } from "./inventory.ts";
import type { RegisteredCommand } from "./registry.ts";

export interface PluginCandidate {
  readonly id: string;
  readonly name: string;
  readonly type: InventoryEntry["type"];
  readonly description: string;
  readonly state: "active" | "disabled" | "uninstalled";
  readonly matched: readonly string[];
  /** The matching commands, best first. If none matches, the plugin's first commands that are not risky. */
  readonly commands: readonly RegisteredCommand[];
}

export interface CapabilityResolution {
  /** The `state` of the first candidate. */
  readonly outcome: PluginCandidate["state"] | "none";
  readonly advice: string;
  readonly candidates: readonly PluginCandidate[];
  /** Plugins that match too little of the request to be candidates. Present only if there is no candidate. */
  readonly partialMatches?: readonly PluginCandidate[];
}

const MAX_CANDIDATE_COUNT = 3;
const MAX_COMMANDS_PER_CANDIDATE = 3;
const MAX_COMPLETION_COUNT = 10;

/** Descriptions name a file format by its extension, and requests by its application. */
const FORMAT_APPLICATIONS = Object.entries({ docx: "Word", pptx: "PowerPoint", xlsx: "Excel", enex: "Evernote" });

const appendFormatApplications = (description: string): string =>
  [
    description,
    ...FORMAT_APPLICATIONS.flatMap(([extension, name]) => (description.toLowerCase().includes(extension) ? name : [])),
  ].join(" ");

interface PluginSearchProfile extends Rankable {
  readonly entry: InventoryEntry;
  readonly commands: readonly { readonly name: string; readonly command: RegisteredCommand }[];
}

const profileCache = new WeakMap<InventoryEntry, PluginSearchProfile>();

function getSearchProfile(entry: InventoryEntry): PluginSearchProfile {
  const cachedProfile = profileCache.get(entry);
  if (cachedProfile) return cachedProfile;
  const { id, name, description = "" } = entry;
  const commands = getUsableCommands(entry).map((command) => ({
    name: `${command.name} ${COMMAND_SYNONYMS.get(command.id) ?? ""}`,
    command,
  }));
  // A core plugin's `name` is localized, so the English name from its annotation is indexed too.
  const alias = entry.type === "core" ? `${id} ${CORE_PLUGIN_ANNOTATIONS.get(id)?.name ?? ""}` : id;
  const profile = { id: alias, name, description: appendFormatApplications(description), commands, entry };
  profileCache.set(entry, profile);
  return profile;
}

/** Returns the entries that match `request`, best first, with their matching commands. Ties keep the input order. */
export const rankPlugins = (entries: readonly InventoryEntry[], request: string, minScore?: number) =>
  rankSkills(entries.map(getSearchProfile), request, minScore).map(({ skill, score, matched, commands }) => ({
    entry: skill.entry,
    score,
    matched,
    commands: commands.flatMap(({ index, loose }) => {
      const command = skill.commands[index]?.command;
      return command && !(loose && isRiskyCommand(command)) ? command : [];
    }),
  }));

type RankedPlugin = ReturnType<typeof rankPlugins>[number];

/** Ranks `entries` for a request whose last word is incomplete. Each entry keeps its best score. */
function rankCompletedRequests(entries: readonly InventoryEntry[], request: string): RankedPlugin[] {
  return listRequestCompletions(entries.map(getSearchProfile), request)
    .slice(0, MAX_COMPLETION_COUNT)
    .flatMap((completion) => rankPlugins(entries, completion).slice(0, MAX_CANDIDATE_COUNT))
    .sort((a, b) => b.score - a.score)
    .filter(({ entry }, index, ranked) => ranked.findIndex((each) => each.entry === entry) === index);
}

function formatAdvice(bestCandidate: PluginCandidate): string {
  const name = `“${bestCandidate.name}”`;
  if (bestCandidate.state === "uninstalled")
    return `${name} fits, but was uninstalled. Install it again from Community plugins.`;
  if (bestCandidate.state === "disabled") {
    return `${name} fits, but is disabled. Enable it under Settings → ${bestCandidate.type === "core" ? "Core" : "Community"} plugins.`;
  }
  return bestCandidate.commands.length > 0
    ? `${name} fits, and is enabled.`
    : `${name} fits, and is enabled. It has no command for this.`;
}

/** Finds the installed or archived plugins that provide `capability`, without a model request. */
export function resolveCapability({ plugins, archived }: Inventory, capability: string): CapabilityResolution {
  const filterByStatus = (status: InventoryEntry["status"]) => plugins.filter((entry) => entry.status === status);
  const entries = [...filterByStatus("enabled"), ...filterByStatus("disabled"), ...archived];
  const toCandidates = (ranked: readonly RankedPlugin[]) =>
    ranked
      .filter(({ score }) => score * 3 >= (ranked[0]?.score ?? 0))
      .slice(0, MAX_CANDIDATE_COUNT)
      .map(({ entry, matched, commands }): PluginCandidate => ({
        id: entry.id,
        name: entry.name,
        type: entry.type,
        description: entry.description ?? "",
        state: archived.includes(entry) ? "uninstalled" : entry.status === "enabled" ? "active" : "disabled",
        matched,
        commands: (commands.length > 0 ? commands : getSafeCommands(entry)).slice(0, MAX_COMMANDS_PER_CANDIDATE),
      }));

  const ranked = rankPlugins(entries, capability);
  const candidates = toCandidates(ranked.length > 0 ? ranked : rankCompletedRequests(entries, capability));
  if (candidates[0]) return { outcome: candidates[0].state, advice: formatAdvice(candidates[0]), candidates };

  const partialMatches = toCandidates(rankPlugins(entries, capability, Number.MIN_VALUE));
  const browseAdvice = "Look under Settings → Community plugins → Browse.";
  return partialMatches.length > 0
    ? { outcome: "none", advice: `These plugins match only part of this. ${browseAdvice}`, candidates, partialMatches }
    : { outcome: "none", advice: `Nothing installed does this. ${browseAdvice}`, candidates };
}
