import { existsSync } from "node:fs";
import { join } from "node:path";
import { findFreePort } from "../../scripts/ollama/serve.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { connectMcpClient } from "../support/mcp-client.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const TOKEN = "a".repeat(64);

test("an MCP client gets the inventory, the resolver and the skills, and no file is written", async () => {
  const port = await findFreePort();
  const { host } = await createFixture("A draft.", {
    plugins: [
      { id: "obsidian-kanban", name: "Kanban", commands: [{ id: "new-board", name: "Create new board" }] },
      { id: "diary", name: "Diary", commands: [{ id: "write", name: "Write" }] },
    ],
    home: { ".claude/skills/house/SKILL.md": "Follow rules.md.", ".claude/skills/house/rules.md": "No adverbs." },
    settings: { mcp: { enabled: true, port }, discovery: { switchedOff: ["diary"] } },
    localStorage: { "skill-runner-mcp-token": TOKEN },
  });
  let client;
  await waitUntil(async () => (client = await connectMcpClient(port, TOKEN).catch(() => null)));
  const callTool = async (name, args?) => (await client.call(name, args)).structuredContent;

  expect((await callTool("list_installed_plugins")).plugins.map(({ id }) => id)).toEqual(["obsidian-kanban"]);
  expect(await callTool("resolve_capability_gap", { capability: "make a Kanban board" })).toMatchObject({
    outcome: "active",
    candidates: [{ commands: [{ id: "obsidian-kanban:new-board" }] }],
  });
  expect((await callTool("list_available_skills", { query: "make it shorter" })).skills[0].name).toBe("tighten");
  expect(await callTool("read_skill", { name: "house", path: "rules.md" })).toMatchObject({ text: "No adverbs." });
  expect(await callTool("read_skill", { name: "house", path: "../x.md" })).toMatchObject({
    errors: [{ code: "outside" }],
  });
  expect(existsSync(join(host.vaultPath, ".obsidian-agent"))).toBe(false);

  await host.syncSettings({ mcp: { enabled: true, port }, discovery: { enabled: false } });
  expect(await callTool("list_installed_plugins")).toMatchObject({ errors: [{ code: "discovery-off" }] });
});
