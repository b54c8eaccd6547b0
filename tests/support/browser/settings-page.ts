/** Drives the settings tab. Importing this module registers hooks that give each test its own server and host. */
import { readFile } from "node:fs/promises";
import { createDefaultConnection } from "../../../src/core/providers/descriptors/registry.ts";
import { DEFAULT_OLLAMA_URL, launchHost } from "../host/launch.ts";
import { startScriptedServer } from "../servers/scripted.ts";
import { waitUntil } from "../wait-until.ts";
import { getSettingRow } from "./setting-row.ts";

export let host, page, server;
beforeEach(async () => {
  server = await startScriptedServer({ models: [{ id: "small" }, { id: "large" }, { id: "huge:cloud", cloud: true }] });
});
afterEach(async () => {
  const { errors } = host;
  await host.close();
  await server.close();
  expect(errors).toEqual([]);
});

export async function openSettings({ ownWindow = false, ...options } = {}) {
  host = await launchHost({ servers: [server.url], ...options });
  page = await host.openSettings({ ownWindow });
}

export const openSettingsWithOllama = (options = {}) =>
  openSettings({ routes: { [DEFAULT_OLLAMA_URL]: server.url }, ...options });
export const createConnectionSettings = (kind, overrides = {}) => ({
  connections: [{ ...createDefaultConnection(kind), ...overrides }],
  connection: kind,
});

export const getRow = (name) => getSettingRow(page, name);
export const getField = (name) => getRow(name).locator("input");
export const clickRowButton = (name, label) => getRow(name).getByRole("button", { name: label }).click();
export const waitForRowText = (name, text) => getRow(name).getByText(text).waitFor();
export const clickBack = () => page.getByLabel("Back").click();
export async function openSubpage(...names) {
  for (const name of names) await getRow(name).click();
}

/** Waits until data.json matches `expected`. */
export async function waitForSavedSettings(expected) {
  await waitUntil(
    async () => {
      expect(JSON.parse(await readFile(host.dataPath, "utf8"))).toMatchObject(expected);
      return true;
    },
    `data.json to match ${JSON.stringify(expected)}`,
  );
}
