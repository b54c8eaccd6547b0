/** The settings tab's rows: reuse across renders, page identity, summaries, and values that are refused. */
import {
  clickBack,
  createConnectionSettings,
  getField,
  getRow,
  host,
  openSettings,
  openSubpage,
  page,
  waitForRowText,
  waitForSavedSettings,
} from "../support/browser/settings-page.ts";

test("a row that is rendered again has one status line", async () => {
  await openSettings();
  await getRow("Connection").locator("select").selectOption("openai");
  await waitForRowText("Base URL", "api.openai.com");
  expect(await getRow("Base URL").getByRole("status").allTextContents()).toHaveLength(1);
});

test("a connection's page stays open when the connection is renamed on another device", async () => {
  await openSettings();
  await openSubpage("Connections", "Ollama");
  await host.syncSettings(createConnectionSettings("ollama", { name: "Laptop" }));
  expect(await getField("Name").inputValue()).toBe("Laptop");
});

test("two connections of one name each open their own page", async () => {
  const [connection] = createConnectionSettings("ollama").connections;
  await openSettings({ settings: { connections: [connection, { ...connection, id: "second", model: "large" }] } });
  await openSubpage("Connections");
  await getRow("Ollama").last().click();
  expect(await getField("Model").inputValue()).toBe("large");
});

test("a page's summary follows a choice and a typed value on that page", async () => {
  await openSettings();
  await openSubpage("Authoring");
  await getRow("Authored notes").locator("select").selectOption("folder");
  await getField("Folder").pressSequentially("Team prompts");
  await clickBack();
  await waitForRowText("Authoring", "Team prompts");
});

test("the MCP page's summary follows the server's state", async () => {
  await openSettings({ settings: { mcp: { port: 1 } } });
  await openSubpage("MCP server");
  await getRow("Run the server").locator(".checkbox-container").click();
  await getRow("State").getByText("Try again").waitFor();
  await clickBack();
  await waitForRowText("MCP server", "Not running");
});

test("a control keeps the keyboard focus when its change renders the page again", async () => {
  await openSettings();
  await openSubpage("Rewriting");
  await getRow("Warm up the model").locator(".checkbox-container").press("Enter");
  await waitForSavedSettings({ warmUp: false });
  await page.keyboard.press("Enter");
  await waitForSavedSettings({ warmUp: true });
});

test.each([
  [["Authoring"], "Plugin name", "!", { authoring: { pluginName: "vault-skills" } }],
  [["Skills"], "Skills folder", "/", { skills: { vaultFolder: "_skills" } }],
  [["Connections", "Ollama"], "Name", " ", { connections: [{ name: "Ollama" }] }],
])("%j, %s: a refused value leaves the value from before the edit", async (pages, name, typedText, expected) => {
  await openSettings({ settings: { authoring: { scope: "vault" } } });
  await openSubpage(...pages);
  await getField(name).press("End");
  for (let count = (await getField(name).inputValue()).length; count > 0; count--)
    await page.keyboard.press("Backspace");
  await page.keyboard.type(typedText);
  await getRow(name).locator(".setting-item-error").waitFor();
  await waitForSavedSettings(expected);
});

test("a refused value restores the last finished edit, not an earlier one", async () => {
  await openSettings();
  await openSubpage("Skills");
  await getField("Skills folder").fill("Prompts");
  await getField("Skills folder").blur();
  await getField("Skills folder").fill("P");
  await waitForSavedSettings({ skills: { vaultFolder: "P" } });
  await page.keyboard.press("Backspace");
  await waitForSavedSettings({ skills: { vaultFolder: "Prompts" } });
});

test("a skill with its own model stays on its connection when the default changes", async () => {
  const preferences = [{ name: "tighten", model: "large" }, { name: "expand" }];
  await openSettings({ settings: { skills: { preferences } } });
  await getRow("Connection").locator("select").selectOption("openai");
  await waitForSavedSettings({
    connection: "openai",
    skills: { preferences: [{ connection: "ollama", model: "large" }, { connection: "" }] },
  });
});
