import { createListenerSet } from "../base/listeners.ts";
import {
  createError,
  createFailure,
  createSuccess,
  getErrorMessage,
  type Problem,
  type Result,
} from "../base/problem.ts";
import { createTaskQueue } from "../base/task-queue.ts";
import { parseVersionedJson } from "../base/versioned-json.ts";
import { SETTINGS_VERSION, settingsSchema, type Settings } from "./schema.ts";

export interface SettingsStore {
  get(): Settings;
  /** Why the stored settings could not be loaded. While it is not null, `update` does not write the file. */
  getProblem(): Problem | null;
  update(change: (settings: Settings) => Settings): Promise<void>;
  /** Reads the stored settings again, as after a sync from another device. */
  reload(): Promise<void>;
  /** Calls `listener` after every change. Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}

interface SettingsStorage {
  /** Shown in problems, so that the user can find the file. */
  readonly path: string;
  /** Resolves to null if the file does not exist. */
  read(): Promise<string | null>;
  write(settings: Settings): Promise<void>;
}

const SETTINGS_FORMAT = { versionKey: "version", version: SETTINGS_VERSION, schema: settingsSchema };

const createDefaultSettings = (): Settings => settingsSchema.parse({ version: SETTINGS_VERSION });

const FILE_UNCHANGED_NOTICE = "The file is left as it is, and changes to the settings last only until Obsidian closes.";

const createDamagedFailure = (cause: string, path: string) =>
  createFailure(
    "settings-damaged",
    `The settings are damaged (${cause}). ${FILE_UNCHANGED_NOTICE} Repair or delete it.`,
    path,
  );

export async function loadSettings(storage: Omit<SettingsStorage, "write">): Promise<Result<Settings>> {
  let text: string | null;
  try {
    text = await storage.read();
  } catch (error) {
    return createDamagedFailure(getErrorMessage(error), storage.path);
  }
  if (text === null) return createSuccess(createDefaultSettings());
  const parsed = parseVersionedJson(text, SETTINGS_FORMAT);
  if (parsed.status === "valid") return createSuccess(parsed.value);
  if (parsed.status === "invalid") return createDamagedFailure(parsed.reason, storage.path);
  const message = `A newer Skill Runner saved the settings. ${FILE_UNCHANGED_NOTICE} Update the plugin.`;
  return createFailure("settings-newer", message, storage.path);
}

export async function openSettingsStore(
  storage: SettingsStorage,
  onProblem: (problem: Problem) => void,
): Promise<SettingsStore> {
  let settings = createDefaultSettings();
  let problem: Problem | null = null;
  // Writes are serialised, so that a slow one cannot overwrite a later one.
  const writeQueue = createTaskQueue();
  const listeners = createListenerSet();

  const setSettings = (next: Settings) => {
    settings = next;
    listeners.notify();
  };

  const reload = async () => {
    const loaded = await loadSettings(storage);
    problem = loaded.ok ? null : loaded.problem;
    if (problem) onProblem(problem);
    setSettings(loaded.ok ? loaded.value : settings);
  };

  await reload();
  return {
    get: () => settings,
    getProblem: () => problem,
    reload,
    update(change) {
      setSettings(change(settings));
      return writeQueue
        .enqueue(() => (problem ? undefined : storage.write(settings)))
        .catch((error) =>
          onProblem(createError("settings-unsaved", `The settings were not saved: ${getErrorMessage(error)}`)),
        );
    },
    subscribe: listeners.subscribe,
  };
}
