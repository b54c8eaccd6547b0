import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { NEWSROOM_FILES, NEWSROOM_NOTES } from "../support/authoring/sample-vault.ts";
import { readFiles } from "../support/authoring/workspace.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { getSettingRow } from "../support/browser/setting-row.ts";
import { connectMcpClient } from "../support/mcp-client.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();

async function occupyPort(port = 0) {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  return { port: server.address().port, releasePort: () => new Promise((resolve) => server.close(resolve)) };
}

async function createMcpFixture(mcp, options = {}) {
  const settings = { authoring: { scope: "vault", releaseFolder: "~/repo" }, mcp };
  const { host, page } = await createFixture("A draft.\n", {
    vault: NEWSROOM_NOTES,
    home: { "repo/.git/HEAD": "" },
    settings,
    ...options,
  });
  const getRow = (name) => getSettingRow(page, name);
  return {
    host,
    page,
    getRow,
    clickToggle: (name) => getRow(name).locator(".checkbox-container").click(),
    async openMcpSettings() {
      await host.openSettings();
      await getRow("MCP server").click();
    },
    async copyToken() {
      const noticeCount = (await host.getNotices()).length;
      await page.getByRole("button", { name: "Copy command" }).click();
      await waitUntil(async () => (await host.getNotices()).length > noticeCount);
      const command = await host.readClipboard();
      expect(command).toContain(
        `claude mcp add --transport http --scope user vault-skills http://127.0.0.1:${mcp.port}/mcp --header`,
      );
      return /Bearer (\w{64})"$/.exec(command)[1];
    },
  };
}

test("once enabled in the settings, the built plugin serves every tool to the official client", async () => {
  const { port, releasePort } = await occupyPort();
  await releasePort();
  const { host, page, getRow, clickToggle, openMcpSettings, copyToken } = await createMcpFixture({ port });
  await openMcpSettings();
  await getRow("State").getByText("Off").waitFor();
  await clickToggle("Run the server");
  await getRow("State").getByText(`Listening at http://127.0.0.1:${port}/mcp`).waitFor();
  const token = await copyToken();
  await expect(connectMcpClient(port, null)).rejects.toThrow(/401|token|unauthorized/i);

  const { call, tools } = await connectMcpClient(port, token);
  expect(await tools()).not.toContain("vault_skills_export");
  await clickToggle("Allow writing tools");
  await waitUntil(async () => (await tools()).includes("vault_skills_export"));
  const results = [];
  for (const [name, args] of [
    ["validate"],
    ["preview"],
    ["export"],
    ["mark", { path: "Other.md", type: "agent", parent: "Editor" }],
    ["tree"],
    ["release", { version: "1.0.0" }],
  ]) {
    results.push(await call(name, args));
  }
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(results[4].structuredContent.tree).toContainEqual(
    expect.objectContaining({ name: "other", parent: "editor" }),
  );
  expect(Object.keys(await readFiles(join(host.home, ".claude/skills/vault-skills")))).toEqual(NEWSROOM_FILES);
  expect(await readFile(join(host.home, "repo/agents/other.md"), "utf8")).toContain("Another note");
  expect(JSON.stringify([await readFiles(host.root), await page.content()])).not.toContain(token);

  await page.getByRole("button", { name: "Replace token" }).click();
  await expect(tools()).rejects.toThrow(/401|token|unauthorized/i);
  expect(await (await connectMcpClient(port, await copyToken())).tools()).toContain("vault_skills_tree");

  await host.unloadPlugin();
  await waitUntil(async () => (await host.listLeaks()).length === 0);
  await (await occupyPort(port)).releasePort();
});

test("a port in use is reported at load and in the settings, and listening can be retried", async () => {
  const { port, releasePort } = await occupyPort();
  const { host, getRow, openMcpSettings } = await createMcpFixture({ enabled: true, port });
  await host.waitForNotice(`Port ${port} is in use`);
  await openMcpSettings();
  await getRow("State").getByText(`Port ${port} is in use`).waitFor();
  await releasePort();
  await getRow("State").getByRole("button", { name: "Try again" }).click();
  await getRow("State").getByText("Listening").waitFor();
});

test("a phone that shares the settings starts no server, and shows no page for it", async () => {
  const { host, getRow } = await createMcpFixture({ enabled: true }, { mobile: true });
  await host.openSettings();
  await getRow("Authoring").waitFor();
  expect([await getRow("MCP server").isVisible(), host.ioLog.filter((line) => line.includes("node:"))]).toEqual([
    false,
    [],
  ]);
});

test("a client that speaks only revision 2026-07-28 lists and calls the tools", async () => {
  const { port, releasePort } = await occupyPort();
  await releasePort();
  const { openMcpSettings, copyToken } = await createMcpFixture({ enabled: true, port });
  await openMcpSettings();
  const { client, tools, call } = await connectMcpClient(port, await copyToken(), "2026-07-28");
  expect(await tools()).toContain("vault_skills_validate");
  expect((await call("validate")).structuredContent).toMatchObject({ ok: true });
  await client.close();
});
