import { Notice, type App, type Modal } from "obsidian";
import { createError, createSuccess, type Problem, type Result } from "../../core/base/problem.ts";
import { resolveCapability } from "../../core/discovery/capability-resolver.ts";
import { createCommandOffer, type CommandOffer } from "../../core/discovery/command-offer.ts";
import { removePlugins, type Inventory } from "../../core/discovery/inventory.ts";
import { buildPluginRequest, createPluginTools, MAX_REQUEST_CHARS } from "../../core/discovery/model-request.ts";
import { getPluginSkillName } from "../../core/discovery/plugin-skill-names.ts";
import { completeWithTools } from "../../core/providers/tool-loop.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import {
  captureCommandTarget,
  type CommandRunResult,
  type CommandTarget,
} from "../../hosts/obsidian/command-target.ts";
import { createObsidianEndpoint } from "../../hosts/obsidian/endpoint.ts";
import { openSettingsTab } from "../../hosts/obsidian/private-api.ts";
import type { CommandCard, CommandCardStatus } from "./command-card.ts";
import { openPluginRequestModal, type PluginRequestView } from "./request-modal.ts";
import type { ResolutionActions } from "./resolution-view.ts";
import { openPluginSearchModal } from "./search-modal.ts";

export interface DiscoveryContext {
  readonly app: App;
  readonly store: SettingsStore;
  /** Reads the registry on every call. Fails while discovery is disabled. */
  getInventory(): Promise<Result<Inventory>>;
  isRewritePending(): boolean;
}

const createFailureStatus = ({ message }: Problem): CommandCardStatus => ({ message, failed: true });

function createCardStatus({ state, changed, restoreText }: CommandRunResult): CommandCardStatus {
  if (state === "unavailable") {
    return { message: "Unavailable: the command does not apply to this note or selection.", failed: true };
  }
  const changeSummary =
    changed === null ? "" : changed ? " The note's text changed." : " The note's text has not changed.";
  const undoCommand = (restoreNote: () => Result<null>) => {
    const result = restoreNote();
    return result.ok
      ? { message: "The note's text is as it was.", failed: false }
      : createFailureStatus(result.problem);
  };
  return {
    message: `Started.${changeSummary}`,
    failed: false,
    undo: restoreText ? () => undoCommand(restoreText) : undefined,
  };
}

const removeSwitchedOffPlugins = ({ store }: DiscoveryContext, inventory: Inventory) =>
  removePlugins(inventory, store.get().discovery.switchedOff);

export async function getAllowedInventory(context: DiscoveryContext): Promise<Result<Inventory>> {
  const inventoryResult = await context.getInventory();
  return inventoryResult.ok ? createSuccess(removeSwitchedOffPlugins(context, inventoryResult.value)) : inventoryResult;
}

const createCommandCard = (context: DiscoveryContext, target: CommandTarget, offer: CommandOffer): CommandCard => ({
  offer,
  notePath: target.path,
  async runCommand() {
    // A command could move or delete the passage of the pending rewrite.
    if (context.isRewritePending()) {
      return { message: 'A rewrite is still running. Wait for it, or stop it under "Reopen last run".', failed: true };
    }
    // The plugin may have been disabled or switched off since the card was rendered.
    const inventoryResult = await getAllowedInventory(context);
    const currentOffer = inventoryResult.ok ? createCommandOffer(inventoryResult.value, offer.id) : inventoryResult;
    const runResult = currentOffer.ok ? await target.runCommand(offer.id) : currentOffer;
    return runResult.ok ? createCardStatus(runResult.value) : createFailureStatus(runResult.problem);
  },
});

function createResolutionActions(
  context: DiscoveryContext,
  inventory: Inventory,
  target: CommandTarget,
  closeModal: () => void,
) {
  return {
    createCard(id) {
      const offer = createCommandOffer(removeSwitchedOffPlugins(context, inventory), id);
      return offer.ok ? createCommandCard(context, target, offer.value) : null;
    },
    openSettings(tab) {
      closeModal();
      if (!openSettingsTab(context.app, tab)) new Notice("Open the settings from the sidebar.");
    },
  } satisfies ResolutionActions;
}

export function openPluginSearch(context: DiscoveryContext, inventory: Inventory): Modal {
  const createActions = () =>
    createResolutionActions(context, inventory, captureCommandTarget(context.app), () => modal.close());
  const modal: Modal = openPluginSearchModal(context.app, (task) => resolveCapability(inventory, task), createActions);
  return modal;
}

/** If `skillName` names a plugin skill, that skill is sent first, whether or not it matches the request. */
export function openPluginRequest(
  context: DiscoveryContext,
  initialInventory: Inventory,
  skillName = "",
  request = "",
): Modal {
  const { app, store } = context;
  const findSelectedEntry = ({ plugins }: Inventory) => plugins.find(({ id }) => getPluginSkillName(id) === skillName);
  let controller = new AbortController();

  async function sendRequest(text: string, view: PluginRequestView): Promise<void> {
    const { signal } = (controller = new AbortController());
    const target = captureCommandTarget(app);
    if (text.length > MAX_REQUEST_CHARS) {
      return view.showResult({
        problem: createError("too-long", `A request may have ${MAX_REQUEST_CHARS} characters at most.`),
      });
    }
    const inventoryResult = await getAllowedInventory(context);
    if (!inventoryResult.ok) return view.showResult(inventoryResult);
    const inventory = inventoryResult.value;
    const showLocalResolution = () =>
      view.showResolution(
        resolveCapability(inventory, text),
        createResolutionActions(context, inventory, target, () => modal.close()),
      );

    const { connections, connection: id } = store.get();
    const connection = connections.find((candidate) => candidate.id === id);
    const endpoint = connection && (await createObsidianEndpoint(app, connection));
    if (!endpoint?.ok) {
      showLocalResolution();
      const message =
        connections.length > 0
          ? "The default connection no longer exists. Choose another in the settings."
          : "There is no connection. Add one in the settings.";
      return view.showResult(endpoint ?? { problem: createError("no-connection", message) });
    }

    const { chat, sentSkills } = buildPluginRequest(inventory, text, findSelectedEntry(inventory));
    view.showSentSkills(endpoint.value.connection.name, sentSkills);
    let cardCount = 0;
    const tools = createPluginTools(inventory, (offer) => {
      cardCount++;
      view.showCard(createCommandCard(context, target, offer));
    });
    const reply = await completeWithTools(endpoint.value, chat, tools, {
      signal,
      onProgress: (progress) => view.showProgress(progress),
    });
    const stopped = reply.status === "stopped";
    if (cardCount === 0) showLocalResolution();
    view.showResult({ ...reply, text: reply.status === "finished" ? reply.text : "", stopped });
  }

  const title = `Do with ${findSelectedEntry(initialInventory)?.name ?? "my plugins"}…`;
  const modal = openPluginRequestModal(app, title, request, {
    sendRequest: (text, view) => void sendRequest(text, view),
    cancelRequest: () => controller.abort(),
  });
  return modal;
}
