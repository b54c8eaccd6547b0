import { createServer } from "node:http";
import {
  clickBack,
  clickRowButton,
  getField,
  getRow,
  host,
  openSettings,
  openSettingsWithOllama,
  openSubpage,
  page,
  server,
  waitForRowText,
} from "../support/browser/settings-page.ts";
import { DEFAULT_OLLAMA_URL } from "../support/host/launch.ts";

describe("downloading a model", () => {
  const toNdjson = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");

  /** A mock Ollama that reports a download at 25% until `finish` is called. */
  async function startStalledDownloadServer() {
    const responses = [];
    const downloadServer = createServer((_, response) => {
      responses.push(response);
      response.write(
        toNdjson({ status: "pulling manifest" }, { status: "x", digest: "a", total: 400, completed: 100 }),
      );
    });
    await new Promise((resolve) => downloadServer.listen(0, "127.0.0.1", resolve).unref());
    const url = `http://127.0.0.1:${downloadServer.address().port}`;
    return { url, responses, finish: () => responses[0].end(toNdjson({ status: "success" })) };
  }

  test("shows progress, continues after the settings close, and offers the model", async () => {
    const downloadServer = await startStalledDownloadServer();
    await openSettings({ routes: { [DEFAULT_OLLAMA_URL]: downloadServer.url } });
    await openSubpage("Download a model");
    await clickRowButton("gemma3:4b", "Download");
    await waitForRowText("gemma3:4b", "downloading 25%");
    expect(await getRow("gemma3:4b").locator("progress").getAttribute("value")).toBe("0.25");
    expect(await getRow("Another model").getByRole("button").isDisabled()).toBe(true);
    await page.keyboard.press("Escape");
    downloadServer.finish();
    await page.locator(".notice", { hasText: "gemma3:4b is downloaded" }).waitFor();
    await host.openSettings();
    await openSubpage("Download a model");
    await clickRowButton("gemma3:4b", "Use this model");
    await clickBack();
    expect(await getField("Model").inputValue()).toBe("gemma3:4b");
  });

  test("can be stopped", async () => {
    const downloadServer = await startStalledDownloadServer();
    await openSettings({ routes: { [DEFAULT_OLLAMA_URL]: downloadServer.url } });
    await openSubpage("Download a model");
    await getField("Another model").fill("mine");
    await clickRowButton("Another model", "Download");
    await waitForRowText("Another model", "25%");
    const closed = new Promise((resolve) => downloadServer.responses[0].on("close", resolve));
    await clickRowButton("Another model", "Stop");
    await closed;
    expect(await getRow("Another model").getByRole("button").innerText()).toBe("Download");
    expect(await host.getNotices()).toEqual([]);
  });

  test("an unknown name is explained", async () => {
    server.routes["/api/pull"] = { body: toNdjson({ error: "pull model manifest: file does not exist" }) };
    await openSettingsWithOllama();
    await openSubpage("Download a model");
    await getField("Another model").fill("no-such");
    await clickRowButton("Another model", "Download");
    await waitForRowText("Another model", 'has no model "no-such"');
  });
});
