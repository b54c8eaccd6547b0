import { build } from "esbuild";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

interface SharedBrowser {
  browser: Browser;
  /** The code under page/, bundled. */
  script: string;
  home: string;
}

/** In order of preference: the headless shell opens a page in about half the time. */
const EXECUTABLE_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

let sharedBrowser: Promise<SharedBrowser> | null = null;

export function findChromium(searchPath = process.env.PATH ?? ""): string {
  const candidates = EXECUTABLE_NAMES.flatMap((name) =>
    searchPath.split(delimiter).map((directory) => join(directory, name)),
  );
  const executablePath = candidates.find((path) => existsSync(path));
  if (executablePath) return executablePath;
  throw new Error(
    `The browser tests need one of ${EXECUTABLE_NAMES.join(", ")} on PATH. On Debian: apt-get install chromium.`,
  );
}

async function startBrowser(): Promise<SharedBrowser> {
  const executablePath = findChromium();
  const entryPoints = [join(import.meta.dirname, "page/boot.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, format: "iife", target: "es2022" });
  const home = await mkdtemp(join(tmpdir(), "skill-runner-browser-"));
  const browser = await chromium.launch({
    executablePath,
    env: { HOME: home, PATH: process.env.PATH ?? "", LANG: "C.UTF-8" },
    // All of the page's I/O goes through the bridge, so name resolution is disabled in the browser.
    args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
  });
  return { browser, script: outputFiles.map((file) => file.text).join(""), home };
}

export const getSharedBrowser = (): Promise<SharedBrowser> => (sharedBrowser ??= startBrowser());

export async function stopBrowser(): Promise<void> {
  // A startup error has already rejected the `launchHost` call that started the browser.
  const running = await sharedBrowser?.catch(() => null);
  sharedBrowser = null;
  if (!running) return;
  await running.browser.close();
  await rm(running.home, { recursive: true, force: true, maxRetries: 5 });
}
