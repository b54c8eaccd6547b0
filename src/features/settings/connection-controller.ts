/** The actions behind a connection's rows. A test or a download continues after the rows that started it are closed. */
import type { Plugin } from "obsidian";
import { createListenerSet } from "../../core/base/listeners.ts";
import { createSuccess, type Result } from "../../core/base/problem.ts";
import type { Connection, Endpoint } from "../../core/providers/connection.ts";
import type { ProviderDescriptor } from "../../core/providers/descriptors/descriptor.ts";
import { getProvider } from "../../core/providers/descriptors/registry.ts";
import type { ChatProgress, ModelInfo } from "../../core/providers/types.ts";
import { updateConnection } from "../../core/settings/connections.ts";
import type { Settings } from "../../core/settings/schema.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { createObsidianEndpoint } from "../../hosts/obsidian/endpoint.ts";
import { showNotice } from "../components/notices.ts";

type ConnectionTaskKind = "test" | "download";

/** The content of a status line, such as the progress or the result of a task. */
export interface ConnectionStatus {
  readonly state: "running" | "done" | "failed";
  readonly message: string;
  readonly fraction?: number | null;
  /** Set only for a download. */
  readonly model?: string;
}

/** The state and the actions of one connection. */
export interface ConnectionController {
  readonly provider: ProviderDescriptor;
  getConnection(): Connection;
  listOtherNames(): readonly string[];
  hasKey(): boolean;
  updateConnection(change: Partial<Connection>): void;
  listModels(): Promise<Result<readonly ModelInfo[]>>;
  getTaskStatus(kind: ConnectionTaskKind): ConnectionStatus | null;
  startTest(): void;
  startDownload(model: string): void;
  stopTask(kind: ConnectionTaskKind): void;
  /** Calls `listener` when the connection or a task may have changed. Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}

type ConnectionOperation = (
  endpoint: Endpoint,
  signal: AbortSignal,
  reportStatus: (progress: Partial<ConnectionStatus>) => void,
) => Promise<Result<string>>;

interface ConnectionTask {
  readonly controller: AbortController;
  /** A snapshot from the start of the task. */
  readonly connection: Connection;
  status: ConnectionStatus;
}

const testConnection: ConnectionOperation = async (endpoint, signal, reportStatus) => {
  const { probeConnection } = await import("../../core/providers/probe.ts");
  const onProgress = (progress: ChatProgress) => {
    if (progress.type === "retry")
      reportStatus({ message: `${progress.problem.message} Trying again in ${progress.seconds} s…` });
    if (progress.type === "phase" && progress.phase === "loading") reportStatus({ message: "Loading the model…" });
  };
  const model = await probeConnection(endpoint, { signal, onProgress });
  if (!model.ok) return model;
  return createSuccess(
    `${model.value.id} answered. Your text ${model.value.local ? "stays on" : "leaves"} this machine.`,
  );
};

const createDownloadOperation =
  (model: string): ConnectionOperation =>
  async (endpoint, signal, reportStatus) => {
    const { downloadModel } = await import("../../core/providers/download.ts");
    const onProgress = (status: string, fraction: number | null) =>
      reportStatus({
        fraction,
        message: `${model}: ${status}${fraction === null ? "" : ` ${Math.floor(fraction * 100)}%`}`,
      });
    const downloaded = await downloadModel(endpoint, model, { signal, onProgress });
    const result = downloaded.ok ? createSuccess(`${model} is downloaded.`) : downloaded;
    // A download takes minutes, so the settings have probably been closed.
    if (!signal.aborted) showNotice(result.ok ? result.value : result.problem.message);
    else if (!endpoint.cancellable)
      showNotice(
        `Without streaming, ${getProvider(endpoint.connection.kind).defaults.name} cannot be told to stop downloading ${model}.`,
      );
    return result;
  };

/** All controllers share one set of tasks. */
export function createControllerFactory(
  plugin: Plugin,
  store: SettingsStore,
  saveSettings: (change: (settings: Settings) => Settings) => void,
): (connection: Connection) => ConnectionController {
  const { app } = plugin;
  const tasks = new Map<string, ConnectionTask>();
  const listeners = createListenerSet();
  const unloadController = new AbortController();

  function stopTask(key: string): void {
    tasks.get(key)?.controller.abort();
    tasks.delete(key);
    listeners.notify();
  }

  async function startTask(
    key: string,
    connection: Connection,
    initialStatus: Omit<ConnectionStatus, "state">,
    operation: ConnectionOperation,
  ) {
    stopTask(key);
    const task: ConnectionTask = {
      controller: new AbortController(),
      connection,
      status: { ...initialStatus, state: "running" },
    };
    const reportStatus = (progress: Partial<ConnectionStatus>) => {
      task.status = { ...task.status, ...progress };
      listeners.notify();
    };
    tasks.set(key, task);
    listeners.notify();
    const endpoint = await createObsidianEndpoint(app, connection);
    const result = endpoint.ok ? await operation(endpoint.value, task.controller.signal, reportStatus) : endpoint;
    reportStatus(
      result.ok ? { state: "done", message: result.value } : { state: "failed", message: result.problem.message },
    );
  }

  /** Stops the test of a connection that has changed, and all tasks of a connection that was removed. */
  function stopOutdatedTasks(): void {
    for (const [key, { connection, status }] of tasks) {
      const current = store.get().connections.find(({ id }) => id === connection.id);
      const isTest = status.model === undefined;
      if (!current || (isTest && JSON.stringify(current) !== JSON.stringify(connection))) stopTask(key);
    }
    listeners.notify();
  }

  plugin.register(store.subscribe(stopOutdatedTasks));
  plugin.register(() => {
    unloadController.abort();
    for (const key of tasks.keys()) stopTask(key);
  });

  return (initialConnection) => {
    const { id } = initialConnection;
    const getTaskKey = (kind: ConnectionTaskKind) => `${kind} ${id}`;
    const getConnection = () => store.get().connections.find((each) => each.id === id) ?? initialConnection;
    return {
      provider: getProvider(initialConnection.kind),
      getConnection,
      listOtherNames: () => store.get().connections.flatMap((each) => (each.id === id ? [] : each.name)),
      hasKey: () =>
        getConnection().secretName !== "" && Boolean(app.secretStorage.getSecret(getConnection().secretName)),
      updateConnection(change) {
        // A new key under the same `secretName` changes no field, but invalidates the test's result.
        stopTask(getTaskKey("test"));
        saveSettings((settings) => updateConnection(settings, id, change));
      },
      async listModels() {
        const [endpoint, { listModels }] = await Promise.all([
          createObsidianEndpoint(app, getConnection()),
          import("../../core/providers/models.ts"),
        ]);
        return endpoint.ok ? listModels(endpoint.value, unloadController.signal) : endpoint;
      },
      getTaskStatus: (kind) => tasks.get(getTaskKey(kind))?.status ?? null,
      startTest: () =>
        void startTask(getTaskKey("test"), getConnection(), { message: "Waiting for the model…" }, testConnection),
      startDownload: (model) =>
        void startTask(
          getTaskKey("download"),
          getConnection(),
          { model, message: "Starting…" },
          createDownloadOperation(model),
        ),
      stopTask: (kind) => stopTask(getTaskKey(kind)),
      subscribe: listeners.subscribe,
    };
  };
}
