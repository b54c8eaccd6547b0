/** What the plugin shows about a server: waits, limits, a suspended request, presets and unusable fields. */
import { createDefaultConnection } from "../../src/core/providers/descriptors/registry.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { getSettingRow } from "../support/browser/setting-row.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "This is really wordy.";

test("a rate limit is one line that counts down", async () => {
  const { host, model, startRun, preview } = await createFixture(PASSAGE);
  model.reply({ status: 429, headers: { "retry-after": "50" }, body: { error: "Slow down." } });
  await host.selectText(PASSAGE);
  await startRun();
  const line = preview.getByText(/^Ollama is limiting the rate of requests\. Trying again in \d+ s$/);
  const firstText = await line.textContent();
  await waitUntil(async () => (await line.textContent()) !== firstText);
  expect(Number(/\d+/.exec(await line.textContent()))).toBeLessThan(Number(/\d+/.exec(firstText)));
});

test("a rejected field is not sent again in the next run", async () => {
  const connections = [{ ...createDefaultConnection("ollama"), temperature: 1 }];
  const { host, model, runSkill, pressKey, waitForClose } = await createFixture(PASSAGE, { settings: { connections } });
  model.validate = ({ body }) =>
    "temperature" in body.options && { status: 400, body: { error: "temperature is unsupported" } };
  for (let run = 0; run < 2; run++) {
    model.reply("This is wordy.");
    await host.selectText(PASSAGE);
    await runSkill();
    await pressKey("Escape");
    await waitForClose();
  }
  expect(model.requests.map(({ body }) => body.options.temperature)).toEqual([1, undefined, undefined]);
});

test("a request that fails after the phone hid the app names that cause", async () => {
  const { host, page, model, startRun, waitForText } = await createFixture(PASSAGE, { mobile: true });
  const suspension = Promise.withResolvers();
  model.reply({ text: "This is", until: suspension.promise, drop: true });
  await host.selectText(PASSAGE);
  await startRun();
  await waitUntil(() => model.requests.length === 1);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  suspension.resolve();
  await waitForText("The phone suspended Obsidian");
});

test.each([
  ["lm-studio", "Requests go to http://127.0.0.1:1234/v1/chat/completions"],
  ["gemini", "Requests go to https://generativelanguage.googleapis.com/v1beta/openai/chat/completions"],
  ["openai", "Requests go to https://api.openai.com/v1/responses"],
  ["azure", "still has a placeholder"],
])("the preset %s shows %j", async (id, expected) => {
  const page = await (await createFixture("")).host.openSettings();
  await getSettingRow(page, "Connection").locator("select").selectOption(id);
  await getSettingRow(page, "Base URL").getByText(expected).waitFor();
});

test.each([
  ["https://api.anthropic.com", false],
  ["localhost:1234", true],
])("Anthropic's kind at %s has a temperature field: %s", async (baseUrl, isVisible) => {
  const settings = { connections: [{ ...createDefaultConnection("anthropic"), baseUrl }], connection: "anthropic" };
  const page = await (await createFixture("", { settings })).host.openSettings();
  for (const name of ["Connections", "Anthropic"]) await getSettingRow(page, name).click();
  await getSettingRow(page, "Output limit").waitFor();
  expect(await getSettingRow(page, "Temperature").isVisible()).toBe(isVisible);
});
