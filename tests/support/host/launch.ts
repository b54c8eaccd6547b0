/** Runs the built, unmodified plugin in Chromium, on a stand-in for the Obsidian app. See docs/testing.md. */
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Page } from "playwright-core";
import { SETTINGS_VERSION } from "../../../src/core/settings/schema.ts";
import { waitUntil } from "../wait-until.ts";
import { writeFiles, type FileContents } from "../write-files.ts";
import { connectBridge, type BridgeHandlers } from "./bridge/channel.ts";
import { createFileSystemBridge } from "./bridge/file-system.ts";
import { createNetworkBridge, createRoute } from "./bridge/network.ts";
import { getSharedBrowser, stopBrowser } from "./chromium.ts";

export interface MockPlugin {
  id: string;
  name: string;
  description?: string;
  version?: string;
  core?: boolean;
  enabled?: boolean;
  /** Ids without the plugin prefix. Running one appends its qualified id to `host.executedCommandIds` in the page. */
  commands?: readonly { id: string; name: string; editor?: boolean }[];
}

export interface LaunchOptions {
  mobile?: boolean;
  dark?: boolean;
  /** Draws tables and callouts as widgets, which `openCell` requires. The default is Source mode. */
  livePreview?: boolean;
  viewport?: { width: number; height: number };
  /** Device pixels for each CSS pixel, for sharp screenshots. */
  scale?: number;
  vault?: FileContents;
  home?: FileContents;
  /** Additional temporary directories that `node:fs` may access. */
  extraDirectories?: readonly string[];
  /** data.json: an object, whose `version` is filled in, or the file's exact text. */
  settings?: object | string;
  secrets?: Readonly<Record<string, string>>;
  localStorage?: Readonly<Record<string, unknown>>;
  env?: Readonly<Record<string, string>>;
  /** The path of the note to open. */
  open?: string;
  /** The test's own servers. A request to any other origin fails with ECONNREFUSED. */
  servers?: readonly string[];
  /** Maps a requested origin, such as Ollama's default, to one of the test's servers. */
  routes?: Readonly<Record<string, string>>;
  plugins?: readonly MockPlugin[];
  /** The directory with main.js, manifest.json and styles.css. Defaults to the project root. */
  pluginDirectory?: string;
  /** Code to run in place of main.js. */
  main?: string;
  /** If false, the plugin is installed but not loaded until `loadPlugin` is called. */
  enabled?: boolean;
  /** Installs Playwright's clock, which `advanceClock` requires. Between calls, time passes at its normal rate. */
  fakeClock?: boolean;
}

type StartOptions = Pick<LaunchOptions, "enabled" | "open">;

export type StandInHost = Awaited<ReturnType<typeof launchHost>>;

export const DEFAULT_OLLAMA_URL = "http://127.0.0.1:11434";

const CLOCK_STEP_MS = 500;
const PAGE_URL = "https://obsidian.invalid/";
const closeCallbacks = new Set<() => Promise<void>>();

const serializeSettings = (settings: object | string) =>
  typeof settings === "string" ? settings : JSON.stringify({ version: SETTINGS_VERSION, ...settings });

async function readPlugin({ pluginDirectory = resolve(import.meta.dirname, "../../.."), main }: LaunchOptions) {
  const readPluginFile = (name: string) => readFile(join(pluginDirectory, name), "utf8");
  return {
    manifest: JSON.parse(await readPluginFile("manifest.json")) as { id: string },
    code: main ?? (await readPluginFile("main.js")),
    styles: await readPluginFile("styles.css").catch(() => ""),
  };
}

/** Creates a page, a vault and a home directory, and loads the plugin. */
export async function launchHost(options: LaunchOptions = {}) {
  const { browser, script } = await getSharedBrowser();
  const plugin = await readPlugin(options);
  const root = await realpath(await mkdtemp(join(tmpdir(), "skill-runner-host-")));
  const home = join(root, "home");
  const vaultPath = join(root, "vault");
  const dataPath = join(vaultPath, ".obsidian/plugins", plugin.manifest.id, "data.json");
  await writeFiles(home, options.home);
  await writeFiles(vaultPath, options.vault);
  await mkdir(dirname(dataPath), { recursive: true });
  if (options.settings !== undefined) await writeFile(dataPath, serializeSettings(options.settings));

  const errors: string[] = [];
  const ioLog: string[] = [];
  const context = await browser.newContext({
    viewport: options.viewport ?? (options.mobile ? { width: 390, height: 844 } : { width: 1200, height: 800 }),
    deviceScaleFactor: options.scale ?? 1,
    hasTouch: options.mobile ?? false,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  context.setDefaultTimeout(20_000);
  context.on("weberror", (event) => errors.push(event.error().stack ?? event.error().message));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await context.route("**", (requested) => {
    const url = requested.request().url();
    if (url === PAGE_URL) return requested.fulfill({ contentType: "text/html", body: "<!doctype html><html lang=en>" });
    ioLog.push(`browser ${url}`);
    return requested.abort();
  });

  if (options.fakeClock) await context.clock.install();
  const page = await context.newPage();
  await page.goto(PAGE_URL);
  const routes = new Map([
    ...(options.servers ?? []).map((server) => createRoute(server, server)),
    ...Object.entries(options.routes ?? {}).map(([requested, server]) => createRoute(requested, server)),
  ]);
  const handlers: BridgeHandlers = { recordIo: (line: string) => void ioLog.push(line) };
  const network = createNetworkBridge(routes, await connectBridge(page, handlers));
  const files = createFileSystemBridge([root, ...(options.extraDirectories ?? [])], vaultPath);
  Object.assign(handlers, network.handlers, files.handlers);

  async function close(): Promise<void> {
    if (!closeCallbacks.delete(close)) return;
    await context.close();
    network.close();
    await files.close();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }
  closeCallbacks.add(close);

  /** Binds the method `name` of `window.host`. A call resolves once the I/O that it started is in `ioLog`. */
  const bindPageMethod =
    <Args extends unknown[], Value = void>(name: string) =>
    (...args: Args): Promise<Value> =>
      page.evaluate(`(async () => host.${name}(...${JSON.stringify(args)}))().finally(host.flushIoLog)`);

  async function waitForNewWindow(openWindow: () => Promise<void>): Promise<Page> {
    const [popup] = await Promise.all([context.waitForEvent("page"), openWindow()]);
    return popup;
  }

  const getNotices = bindPageMethod<[], string[]>("getNotices");
  const isBridgeIdle = bindPageMethod<[], boolean>("isBridgeIdle");

  const { mobile, livePreview, dark, secrets, localStorage, env, plugins } = options;
  const appStyles = await readFile(join(import.meta.dirname, "app.css"), "utf8");
  const appOptions = {
    mobile,
    livePreview,
    dark,
    secrets,
    localStorage,
    env,
    plugins,
    plugin,
    appStyles,
    home,
    vaultPath,
  };
  async function startApp({ enabled, open }: StartOptions, overrides = {}): Promise<void> {
    await page.addScriptTag({ content: script });
    await bindPageMethod("startApp")({ ...appOptions, ...overrides });
    if (enabled !== false) await bindPageMethod("loadPlugin")();
    await bindPageMethod("finishLayout")();
    if (open) await bindPageMethod("openNote")(open);
  }
  await startApp(options);

  return {
    page,
    /** The temporary directory that contains `home` and `vaultPath`. `node:fs` may access all of it. */
    root,
    home,
    vaultPath,
    dataPath,
    /** Uncaught errors, unhandled rejections and `console.error`, from every window. */
    errors,
    /** The plugin's calls: "require node:path", "fs.readFile /…", "adapter.read Note.md", "requestUrl GET http://…". */
    ioLog,
    close,
    /**
     * Ends the app as a crash does, without `onunload` or saving an editor, and starts it again in the same `page`.
     * The files, local storage and IndexedDB remain. No tab is restored.
     */
    async restart(startOptions: StartOptions = {}): Promise<void> {
      await page.reload();
      network.close();
      await startApp(startOptions, { localStorage: {} });
    },

    /** Runs one of the plugin's commands, by its id without the prefix. Rejects where the palette would not offer it. */
    runCommand: bindPageMethod<[id: string]>("runCommand"),
    /** The unprefixed ids of the commands that the palette would offer now. */
    listCommands: bindPageMethod<[], string[]>("listCommands"),
    /** Opens `path` in the active tab, which reuses its Editor and EditorView, or in a new tab if `newTab` is set. */
    openNote: bindPageMethod<[path: string, newTab?: boolean]>("openNote"),
    /** Opens a Markdown file that is outside the vault. */
    openExternalFile: bindPageMethod<[basename: string, text: string]>("openExternalFile"),
    closeTab: bindPageMethod<[]>("closeTab"),
    /** Selects `text` in the active editor. `occurrence` is a zero-based index. */
    selectText: bindPageMethod<[text: string, occurrence?: number]>("selectText"),
    /** The last range is the main one. */
    setSelection: bindPageMethod<[anchor: number, head: number][]>("setSelection"),
    /** The text in the active tab. */
    getText: bindPageMethod<[], string>("getText"),
    /** Gives the cell with this text an editor of its own, as Live Preview does, and makes that the active editor. */
    openCell: bindPageMethod<[text: string]>("openCell"),
    closeCell: bindPageMethod<[]>("closeCell"),
    /** Opens the active note in a window of its own, which becomes the active window. */
    openPopout: () => waitForNewWindow(bindPageMethod("openPopout")),
    /** The text of every notice since launch, including hidden ones. */
    getNotices,
    waitForNotice: (text: string): Promise<void> =>
      waitUntil(async () => (await getNotices()).some((notice) => notice.includes(text)), `a notice with "${text}"`),
    readClipboard: (): Promise<string> => page.evaluate("navigator.clipboard.readText()"),

    /** Opens the plugin's tab, over the main window or, as the app does by default, in a window of its own. */
    async openSettings({ ownWindow = false } = {}): Promise<Page> {
      if (ownWindow) return waitForNewWindow(() => bindPageMethod("openSettings")(true));
      await bindPageMethod("openSettings")(false);
      return page;
    },
    /** Replaces data.json, as a sync from another device does. */
    async syncSettings(settings: object | string): Promise<void> {
      await writeFile(dataPath, serializeSettings(settings));
      await bindPageMethod("notifySettingsChanged")();
    },
    /** Writes `changedFiles` to the vault as an external process would, then rescans the vault for all changes. */
    async updateVault(changedFiles: FileContents = {}): Promise<void> {
      await writeFiles(vaultPath, changedFiles);
      await bindPageMethod("rescanVault")();
    },
    /** Routes the origin of `requested` to `server`, for a server that started after the launch. */
    allowServer: (server: string, requested = server): void => void routes.set(...createRoute(requested, server)),

    /**
     * Fires the timers that are due within `durationMs`, and waits for the I/O that they start, so that a test can
     * assert that something did not happen. Times out if the plugin keeps a request or a server open.
     */
    async advanceClock(durationMs: number): Promise<void> {
      if (!options.fakeClock) throw new Error("advanceClock requires the launch option fakeClock: true.");
      // Advances in steps, because a timer may be scheduled only after an earlier timer's I/O has completed.
      for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += CLOCK_STEP_MS) {
        await context.clock.runFor(Math.min(CLOCK_STEP_MS, durationMs - elapsedMs));
        await waitUntil(isBridgeIdle, "the page's pending I/O to complete");
      }
    },

    /** Evaluates main.js and runs `onload`. Resolves to the milliseconds that both took. */
    loadPlugin: bindPageMethod<[], number>("loadPlugin"),
    unloadPlugin: bindPageMethod<[]>("unloadPlugin"),
    /** The timers, listeners, scopes, modals and sockets that the plugin has not released. */
    listLeaks: async (): Promise<string[]> => [
      ...(await bindPageMethod<[], string[]>("listLeaks")()),
      ...network.listOpenSockets(),
    ],
  };
}

/** Closes every host that is still open, and the browser. Scripts must call this; under jest it runs in `afterAll`. */
export async function closeBrowser(): Promise<void> {
  await Promise.all([...closeCallbacks].map((close) => close()));
  await stopBrowser();
}

(globalThis as { afterAll?: (hook: () => Promise<void>) => void }).afterAll?.(closeBrowser);
