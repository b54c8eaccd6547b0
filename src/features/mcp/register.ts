import { Notice, Platform, type Plugin, type SettingDefinitionItem } from "obsidian";
import type { AuthoringService } from "../../core/authoring/service.ts";
import { createListenerSet } from "../../core/base/listeners.ts";
import { createFailure, type Result } from "../../core/base/problem.ts";
import { createTaskQueue } from "../../core/base/task-queue.ts";
import type { Inventory } from "../../core/discovery/inventory.ts";
import { formatRegistrationCommand, isValidPort } from "../../core/mcp/registration.ts";
import type { McpTool } from "../../core/mcp/tool.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import type { SkillListing } from "../../core/skills/catalog.ts";
import type { McpListener } from "../../hosts/node/mcp-listener.ts";
import { loadNodeHost } from "../../hosts/obsidian/node-host.ts";
import { notifyProblems } from "../components/notices.ts";
import { createMcpSettingsPage, type McpServerState } from "./settings-page.ts";

export interface McpFeature {
  readonly createSettingsPage: (refresh: () => void) => SettingDefinitionItem;
}

/** The services that the server's tools expose. */
interface McpDependencies {
  readonly authoring: AuthoringService;
  readonly getInventory: () => Promise<Result<Inventory>>;
  readonly listSkills: () => Promise<SkillListing>;
}

const TOKEN_STORAGE_KEY = "skill-runner-mcp-token";

/** Starts, restarts and stops the MCP server as `mcp.enabled` and `mcp.port` change. */
export function registerMcp(
  plugin: Plugin,
  store: SettingsStore,
  { authoring, getInventory, listSkills }: McpDependencies,
): McpFeature {
  const { app } = plugin;
  const stateListeners = createListenerSet();
  let refreshSettings = () => {};
  const updateQueue = createTaskQueue();
  let server: Result<McpListener> | null = null;
  let requestedPort: number | null = null;
  let isUnloaded = false;

  function createToken(): string {
    const token = `${crypto.randomUUID()}${crypto.randomUUID()}`.replaceAll("-", "");
    app.saveLocalStorage(TOKEN_STORAGE_KEY, token);
    return token;
  }

  /** The token is in the device's local storage, which is neither synced nor part of the vault. */
  function getToken(): string {
    const stored: unknown = app.loadLocalStorage(TOKEN_STORAGE_KEY);
    return typeof stored === "string" && /^[0-9a-f]{64}$/.test(stored) ? stored : createToken();
  }

  async function listTools(): Promise<McpTool[]> {
    const { createAuthoringTools } = await import("../../core/mcp/authoring-tools.ts");
    const { createDiscoveryTools } = await import("../../core/mcp/discovery-tools.ts");
    return [
      ...createAuthoringTools(authoring, () => store.get().authoring),
      ...createDiscoveryTools(getInventory, listSkills),
    ];
  }

  async function startServer(port: number): Promise<Result<McpListener> | null> {
    const node = await loadNodeHost();
    if (!node) return null;
    if (!isValidPort(port)) return createFailure("port", `Invalid port ${port}. Choose a port from 1024 to 65535.`);
    const { startMcpListener } = await import("../../hosts/node/mcp-listener.ts");
    return startMcpListener(node, port, getToken, {
      version: plugin.manifest.version,
      listTools,
      allowsWrites: () => store.get().mcp.allowWrites,
    });
  }

  function syncServer(forceRestart = false): void {
    void updateQueue.enqueue(async () => {
      const { enabled, port } = store.get().mcp;
      const expectedPort = enabled && !isUnloaded ? port : null;
      if (expectedPort === requestedPort && !forceRestart) return;
      requestedPort = expectedPort;
      if (server?.ok) await server.value.close();
      server = expectedPort === null ? null : await startServer(expectedPort);
      // An open settings page shows the failure itself, so typing a port does not raise a notice for each digit.
      if (server?.ok === false && stateListeners.isEmpty())
        notifyProblems([server.problem], "The MCP server did not start");
      stateListeners.notify();
      refreshSettings();
    });
  }

  if (Platform.isDesktopApp) {
    app.workspace.onLayoutReady(() => syncServer());
    plugin.register(store.subscribe(() => syncServer()));
    plugin.register(() => {
      isUnloaded = true;
      syncServer();
    });
  }

  const getState = (): McpServerState =>
    !server
      ? { kind: "off" }
      : server.ok
        ? { kind: "listening", port: server.value.port }
        : { kind: "failed", problem: server.problem };

  const createSettingsPage = (refresh: () => void) => {
    refreshSettings = refresh;
    return createMcpSettingsPage({
      getSettings: () => store.get().mcp,
      getState,
      subscribe: stateListeners.subscribe,
      restartServer: () => syncServer(true),
      async copyCommand(win) {
        await win.navigator.clipboard.writeText(formatRegistrationCommand(store.get().mcp.port, getToken()));
        new Notice("Copied. Run it in a terminal. It holds the token, so keep it to yourself.");
      },
      replaceToken() {
        createToken();
        new Notice("The old token no longer works. Register the server again.");
      },
    });
  };

  return { createSettingsPage };
}
