import { startOllama } from "../../scripts/ollama/generated-server.ts";
import { createPreviewDriver } from "../support/browser/preview-fixture.ts";
import { DEFAULT_OLLAMA_URL, launchHost } from "../support/host/launch.ts";
import { startRecordingProxy } from "../support/servers/recording-proxy.ts";

const PARAGRAPH = "The big old cat, as it happens, sat down.";
const NOTE = `# Cats\n\nFirst paragraph.\n\n${PARAGRAPH}\n\nLast paragraph.\n`;
const HOUSE_STYLE = {
  ".claude/skills/house-style/SKILL.md":
    "---\nname: house-style\ndescription: Our voice\n---\nRewrite it, and follow BRAND.md §5.\n",
  ".claude/skills/house-style/references/BRAND.md": "## 5\nShort words only.\n",
};

let ollama, proxy, host;
beforeAll(async () => {
  ollama = await startOllama();
}, 600_000);
beforeEach(async () => {
  proxy = await startRecordingProxy(ollama.url);
});
afterEach(async () => {
  await host?.close();
  await proxy.close();
});
afterAll(() => ollama?.close());

const createConnections = (model) => [
  { id: "ollama", name: "Ollama", kind: "ollama", baseUrl: DEFAULT_OLLAMA_URL, model },
];

test("a skill from the home directory, three attempts, an edit of the second and Replace, on a real Ollama", async () => {
  const settings = { connections: createConnections(ollama.model) };
  host = await launchHost({
    vault: { "Note.md": NOTE },
    open: "Note.md",
    home: HOUSE_STYLE,
    routes: { [DEFAULT_OLLAMA_URL]: proxy.url },
    settings,
  });
  const driver = createPreviewDriver(host);
  const { page } = host;

  await page.getByText(PARAGRAPH).click({ clickCount: 3 });
  await page.getByText(PARAGRAPH).click({ button: "right", position: { x: 40, y: 8 } });
  await page.locator(".menu-item", { hasText: "Run a skill…" }).click();
  await page.locator(".suggestion-item", { hasText: "house-style" }).click();
  await driver.waitForAttempt("1 / 1");
  await driver.waitForText("house-style");
  await driver.waitForText(`Ollama · ${ollama.model}`);
  expect(await driver.preview.locator("del").allTextContents()).not.toEqual([]);

  await driver.getButton("Re-run").click();
  await driver.waitForAttempt("2 / 2");
  await driver.pressKey("Control+r");
  await driver.waitForAttempt("3 / 3");
  await driver.getButton("Previous attempt").click();
  await driver.waitForAttempt("2 / 3");
  await driver.getButton("Edit").click();
  expect((await driver.preview.locator("textarea").inputValue()).trim()).toBe("The cat sat.");
  await driver.pressKey("Control+Home");
  await page.keyboard.type("Look: ");
  await driver.getButton("Replace").click();
  await driver.waitForClose();

  expect(await host.getText()).toBe(NOTE.replace(PARAGRAPH, "Look: The cat sat."));
  // Warm-ups and meaning checks can arrive between the attempts.
  const chatRequests = proxy
    .getChatRequests()
    .filter(({ options, messages }) => options.num_predict > 1 && messages.at(-1).content.includes("<passage>"));
  expect(chatRequests.length).toBeGreaterThanOrEqual(3);
  expect(chatRequests[0].messages[0].content).toContain("Short words only.");
  expect(chatRequests[0].messages[1].content).toContain(PARAGRAPH);
  expect(chatRequests.slice(1, 3)).toEqual([chatRequests[0], chatRequests[0]]);
  expect(host.ioLog.filter((call) => /^fs\.(write|mkdir|copy|rename|rm)/.test(call))).toEqual([]);

  await page.locator(".cm-content").focus();
  await driver.pressKey("Control+z");
  expect(await host.getText()).toBe(NOTE);
  expect(host.errors).toEqual([]);
});

test("a phone runs a built-in skill on a real Ollama, with no Node module", async () => {
  const settings = { connections: createConnections(ollama.model) };
  host = await launchHost({
    mobile: true,
    vault: { "Note.md": NOTE },
    open: "Note.md",
    routes: { [DEFAULT_OLLAMA_URL]: proxy.url },
    settings,
  });
  const driver = createPreviewDriver(host);
  await host.selectText(PARAGRAPH);
  await host.runCommand("run");
  await host.page.locator(".suggestion-item", { hasText: "tighten" }).tap();
  await driver.waitForResult();
  await driver.getButton("Replace").tap();
  await driver.waitForClose();
  expect(await host.getText()).toBe(NOTE.replace(PARAGRAPH, "The cat sat."));
  expect(host.ioLog.filter((call) => /^(require node:|fs\.)/.test(call))).toEqual([]);
  expect(host.ioLog).toContain(`requestUrl POST ${DEFAULT_OLLAMA_URL}/api/chat`);
  expect(host.errors).toEqual([]);
});
