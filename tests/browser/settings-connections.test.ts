import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  clickBack,
  clickRowButton,
  createConnectionSettings,
  getField,
  getRow,
  host,
  openSettings,
  openSettingsWithOllama,
  openSubpage,
  page,
  server,
  waitForRowText,
  waitForSavedSettings,
} from "../support/browser/settings-page.ts";
import { DEFAULT_OLLAMA_URL } from "../support/host/launch.ts";
import { waitUntil } from "../support/wait-until.ts";

async function linkKey(name, value) {
  await getRow("API key").getByRole("button").click();
  await page.getByPlaceholder("Secret name").fill(name);
  await page.getByPlaceholder("Secret value").fill(value);
  await page.getByText("Save secret").click();
}

describe("a first visit", () => {
  test("shows only the essential settings, sends no request and writes no file", async () => {
    await openSettingsWithOllama();
    const names = await page.locator(".setting-item-name:visible").allInnerTexts();
    expect(names.slice(0, 5)).toEqual(["Connection", "Base URL", "Model", "Test connection", "Download a model"]);
    expect(names).not.toContain("Temperature");
    await waitForRowText("Base URL", `Requests go to ${DEFAULT_OLLAMA_URL}/api/chat`);
    expect(server.all).toEqual([]);
    expect(await readdir(join(host.dataPath, ".."))).toEqual([]);
  });

  test("a running Ollama passes the test with no set-up, in the settings' own window too", async () => {
    await openSettingsWithOllama({ ownWindow: true });
    server.reply("OK");
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", "small answered. Your text stays on this machine.");
    await getField("Model").click();
    await page.locator(".suggestion-item", { hasText: "huge:cloud" }).click();
    expect(await getRow("Test connection").innerText()).not.toContain("answered");
    server.reply("OK");
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", "huge:cloud answered. Your text leaves this machine.");
  });

  test.each([false, true])("with no Ollama the test says what to do (mobile: %s)", async (mobile) => {
    await openSettings({ mobile });
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", /⚠.*Ollama.*(start|running)/i);
  });
});

describe("the model", () => {
  test("is picked from every page of the server's list by keyboard, or typed", async () => {
    await openSettings({ settings: createConnectionSettings("anthropic", { baseUrl: server.url }) });
    await getField("Model").focus();
    await page.locator(".suggestion-item").first().waitFor();
    expect(await page.locator(".suggestion-title").allInnerTexts()).toEqual(["small", "large", "huge:cloud"]);
    const requestCount = server.all.length;
    await getField("Model").fill("lar");
    await page.keyboard.press("Enter");
    await waitForSavedSettings({ connections: [{ model: "large" }] });
    await getField("Model").fill(" my-own ");
    await waitForSavedSettings({ connections: [{ model: "my-own" }] });
    expect(server.all).toHaveLength(requestCount);
  });

  test("a compatible server with no list and no key works", async () => {
    server.routes["/models"] = { status: 404, body: "no" };
    await openSettings();
    await getRow("Connection").locator("select").selectOption({ label: "Add OpenAI-compatible server" });
    await waitForRowText("Base URL", "is blank");
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", "is blank");
    expect(host.ioLog.filter((line) => line.includes("http"))).toEqual([]);

    await getField("Base URL").pressSequentially(`${new URL(server.url).host}/`);
    await waitForRowText("Base URL", `Requests go to ${server.url}/v1/chat/completions`);
    await getField("Model").focus();
    await waitForRowText("Model", "Type the model's name");
    await page.keyboard.type("typed");
    server.reply("OK");
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", "typed answered");
    expect(server.requests[0].headers.authorization).toBeUndefined();
    await waitForSavedSettings({
      connection: "compatible",
      connections: [{ id: "ollama" }, { kind: "openai", model: "typed" }],
    });
  });
});

describe("the key", () => {
  const createRoutes = () => ({ "https://api.openai.com": server.url });

  test("goes to secret storage and its host, never into the vault or to a half-typed address", async () => {
    await openSettings({ routes: createRoutes() });
    await getRow("Connection").locator("select").selectOption({ label: "Add OpenAI" });
    await waitForRowText("API key", "needs a key");
    await linkKey("my-openai", "sk-very-secret");
    await getField("Base URL").clear();
    await getField("Base URL").pressSequentially("api.openai.com");
    expect(host.ioLog.filter((line) => line.includes("http"))).toEqual([]);
    server.reply({ status: 401, body: { error: { message: "Incorrect key: sk-very-secret" } } });
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", /⚠.*key/);
    expect(server.requests[0].headers.authorization).toBe("Bearer sk-very-secret");
    await waitForSavedSettings({ connections: [{}, { secretName: "my-openai", baseUrl: "api.openai.com" }] });
    expect((await readFile(host.dataPath, "utf8")) + (await page.content())).not.toContain("sk-very-secret");
  });

  test("is reported as missing on a second device", async () => {
    await openSettings({
      routes: createRoutes(),
      settings: createConnectionSettings("openai", { secretName: "my-openai" }),
    });
    await waitForRowText("API key", "No key on this device yet");
    expect(await getRow("Connections").locator(".mod-warning").count()).toBe(1);
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", "no key yet");
    expect(server.all).toEqual([]);
    await linkKey("my-openai", "sk-second");
    await getRow("API key").getByText("No key on this device yet").waitFor({ state: "hidden" });
    await getRow("Test connection").getByText("no key yet").waitFor({ state: "hidden" });
  });
});

describe("connections", () => {
  test("are added, renamed and removed, and a skill never keeps a removed one", async () => {
    const preferences = [{ name: "tighten", connection: "ollama-2", model: "large", pinned: true }];
    await openSettings({ settings: { skills: { preferences } } });
    await openSubpage("Connections");
    expect(await page.getByLabel("Delete").count()).toBe(0);
    await page.getByLabel("Add a connection").click();
    await page.locator(".menu-item", { hasText: "Ollama" }).click();
    await openSubpage("Ollama 2");
    await getField("Name").fill("Ollama");
    await waitForRowText("Name", "no other connection has");
    await getField("Name").clear();
    await getField("Name").pressSequentially("Study <b>desk</b>");
    await clickBack();
    await getRow("Study <b>desk</b>").getByLabel("Delete").click();
    await page.getByText("will send their text to Ollama").waitFor();
    await page.getByRole("button", { name: "Remove" }).click();
    await waitForSavedSettings({
      connections: [{ id: "ollama", name: "Ollama" }],
      skills: { preferences: [{ name: "tighten", connection: "", model: "", pinned: true }] },
    });
  });

  test("each has its own request settings, where blank is not zero and an invalid number is not saved", async () => {
    await openSettingsWithOllama();
    await openSubpage("Connections", "Ollama");
    await getField("Temperature").fill("0");
    await getField("Output limit").fill("300");
    await getField("Time-out").fill("45");
    await getRow("Thinking").locator(".checkbox-container").click();
    await getRow("Streaming").locator(".checkbox-container").click();
    const expected = { temperature: 0, outputLimit: 300, timeoutSeconds: 45, thinking: true, stream: false };
    await waitForSavedSettings({ connections: [expected] });
    server.reply("OK");
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", "answered");
    expect(server.requests[0].body).toMatchObject({ think: true, options: { temperature: 0, num_predict: 300 } });
    expect(host.ioLog).toContain(`requestUrl POST ${DEFAULT_OLLAMA_URL}/api/chat`);

    await getField("Temperature").clear();
    await getField("Output limit").clear();
    await getField("Time-out").clear();
    await waitForRowText("Time-out", "Enter a whole number from 1");
    await getField("Temperature").pressSequentially("25");
    await waitForRowText("Temperature", "Enter a number from 0 to 2");
    await waitForSavedSettings({ connections: [{ temperature: null, outputLimit: null, timeoutSeconds: 45 }] });
  });

  test("streaming is derived from the base URL until it is set explicitly", async () => {
    await openSettings();
    await openSubpage("Connections", "Ollama");
    const countEnabledToggles = () => getRow("Streaming").locator(".is-enabled").count();
    expect(await countEnabledToggles()).toBe(1);
    await getField("Base URL").fill("study.local");
    expect(await countEnabledToggles()).toBe(0);
    await waitForSavedSettings({ connections: [{ baseUrl: "study.local", stream: null }] });
  });

  test("a default that a sync removed is not replaced silently", async () => {
    await openSettings({ settings: { ...createConnectionSettings("openai"), connection: "gone" } });
    expect(await getRow("Connection").locator("option:checked").innerText()).toBe("Choose one");
    expect(await getRow("Base URL").count()).toBe(0);
  });

  test("Stop and unloading both abort a connection test's request", async () => {
    await openSettingsWithOllama();
    const neverSettles = new Promise(() => {});
    server.reply({ silentUntil: neverSettles }, { silentUntil: neverSettles });
    await clickRowButton("Test connection", "Test");
    await waitUntil(() => server.requests.length === 1);
    await clickRowButton("Test connection", "Stop");
    await waitUntil(() => server.requests[0].closed);
    await clickRowButton("Test connection", "Test");
    await waitUntil(() => server.requests.length === 2);
    await host.unloadPlugin();
    await waitUntil(() => server.requests[1].closed);
    expect(await host.listLeaks()).toEqual([]);
  });
});

test("on a phone nothing is wider than the screen, and streaming is not offered", async () => {
  await openSettings({
    mobile: true,
    settings: createConnectionSettings("ollama", { baseUrl: `example.test/${"long".repeat(30)}` }),
  });
  const measureOverflow = () => page.locator(".vertical-tab-content").evaluate((el) => el.scrollWidth - el.clientWidth);
  for (const name of ["Connections", "Ollama"]) {
    expect(await measureOverflow()).toBe(0);
    await openSubpage(name);
  }
  expect(await measureOverflow()).toBe(0);
  expect(await getRow("Streaming").isVisible()).toBe(false);
});
