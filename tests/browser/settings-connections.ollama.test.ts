import { startOllama } from "../../scripts/ollama/generated-server.ts";
import {
  clickRowButton,
  getField,
  openSettings,
  page,
  waitForRowText,
  waitForSavedSettings,
} from "../support/browser/settings-page.ts";
import { DEFAULT_OLLAMA_URL } from "../support/host/launch.ts";

test("a real Ollama lists its models and passes the test", async () => {
  const ollama = await startOllama();
  try {
    await openSettings({ routes: { [DEFAULT_OLLAMA_URL]: ollama.url } });
    await clickRowButton("Test connection", "Test");
    await waitForRowText("Test connection", `${ollama.model} answered. Your text stays on this machine.`);
    await getField("Model").click();
    await page.locator(".suggestion-item", { hasText: "thinking" }).click();
    await waitForSavedSettings({ connections: [{ model: "thinking:latest" }] });
  } finally {
    await ollama.close();
  }
}, 600_000);
