import { request } from "node:http";
import { join } from "node:path";
import { createSkillNote, NEWSROOM_FILES, NEWSROOM_NOTES } from "../../../tests/support/authoring/sample-vault.ts";
import { createWorkspace, readFiles, unwrapResult } from "../../../tests/support/authoring/workspace.ts";
import { connectMcpClient } from "../../../tests/support/mcp-client.ts";
import { writeFiles } from "../../../tests/support/write-files.ts";
import { createAuthoringTools } from "../../core/mcp/authoring-tools.ts";
import { startMcpListener } from "./mcp-listener.ts";

const TOKEN = "a".repeat(64);
let listener;
afterEach(() => listener.close());

async function startServer(allowsWrites = true) {
  const fixture = await createWorkspace(
    { ...NEWSROOM_NOTES, "Plain.md": "Plain text.\n" },
    { releaseFolder: "~/repo" },
  );
  const serverOptions = {
    version: "1.0.0",
    listTools: async () => createAuthoringTools(fixture.authoring, () => fixture.state.settings),
    allowsWrites: () => allowsWrites,
  };
  const startListener = (port) => startMcpListener(fixture.state.node, port, () => TOKEN, serverOptions);
  listener = unwrapResult(await startListener(0));
  return { ...fixture, start: startListener, ...(await connectMcpClient(listener.port, TOKEN)) };
}

const PING = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });

const fetchStatus = ({ body = PING, headers = {}, ...options }) =>
  new Promise((resolve, reject) => {
    const defaultHeaders = {
      authorization: `Bearer ${TOKEN}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    };
    const target = { host: "127.0.0.1", port: listener.port, path: "/mcp", method: "POST", agent: false };
    request({ ...target, ...options, headers: { ...defaultHeaders, ...headers } }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end(body);
  });

test("the official client can call every authoring tool", async () => {
  const { call, tools, home, outputDirectory: out, readOutput: output } = await startServer();
  await writeFiles(home, { "repo/.git/HEAD": "" });
  const callForData = async (...args) => {
    const { isError, content, structuredContent } = await call(...args);
    expect([isError, JSON.parse(content[0].text)]).toEqual([false, structuredContent]);
    return structuredContent;
  };
  expect((await tools()).sort()).toEqual(
    ["export", "mark", "preview", "release", "tree", "validate"].map((name) => `vault_skills_${name}`),
  );

  expect(await callForData("validate")).toEqual({
    ok: true,
    errors: [],
    warnings: [],
    counts: { skills: 2, agents: 3, policies: 3, commands: 1 },
  });
  const preview = await callForData("preview", { name: "trim", content: true });
  expect(preview.policies).toContainEqual({
    path: "Team/Policies/Quotes.md",
    hard: true,
    agents: ["editor", "copy-desk", "fact-checker"],
  });
  expect(await output()).toEqual({});

  expect(await callForData("export")).toMatchObject({
    skills: 2,
    agents: 3,
    commands: 1,
    assets: 0,
    removed: 0,
    outputDir: out,
    note: expect.stringContaining("/reload-plugins"),
  });
  expect(Object.keys(await output())).toEqual(NEWSROOM_FILES);
  expect(preview.files).toEqual([
    { path: "skills/trim/SKILL.md", status: "added", content: (await output())["skills/trim/SKILL.md"] },
  ]);

  expect(await callForData("mark", { path: "Plain.md", type: "skill", parent: "copy-desk", description: "d" })).toEqual(
    {
      marked: "Plain.md",
      type: "skill",
      parent: "[[Copy desk]]",
    },
  );
  expect((await callForData("tree")).tree).toContainEqual({
    name: "copy-desk",
    kind: "agent",
    path: "Team/Copy desk.md",
    parent: "editor",
    level: 2,
    skills: ["plain"],
    children: [],
    crosscutting: false,
  });

  expect(await callForData("release", { version: "2.0.0" })).toMatchObject({
    skills: 3,
    version: "2.0.0",
    previous: null,
  });
  expect((await readFiles(join(home, "repo")))[".claude-plugin/plugin.json"]).toContain('"version": "2.0.0"');
});

test("failures set isError and name their cause", async () => {
  const { call, writeNotes: write, root, outputDirectory: out } = await startServer();
  const callForErrorCode = async (...args) => {
    const { isError, structuredContent } = await call(...args);
    return isError && structuredContent.errors[0].code;
  };
  expect(await callForErrorCode("release", { version: "1.0.0", dir: root })).toBe("bad-arguments");
  expect(await callForErrorCode("mark", { path: "Plain.md", type: "essay" })).toBe("bad-arguments");
  expect(await callForErrorCode("preview", { name: "nothing" })).toBe("missing");
  expect(await callForErrorCode("other")).toBe("unknown-tool");
  await writeFiles(out, { "agents/editor.md": "Mine." });
  expect(await callForErrorCode("export")).toBe("conflict-foreign");
  await write({ "Bad.md": createSkillNote("parent: Nobody") });
  expect([await callForErrorCode("validate"), await callForErrorCode("export")]).toEqual([
    "parent-unresolved",
    "parent-unresolved",
  ]);
});

test("without allowWrites, writing tools are neither listed nor run", async () => {
  const { call, tools, readOutput: output } = await startServer(false);
  expect(await tools()).toEqual(["vault_skills_validate", "vault_skills_tree", "vault_skills_preview"]);
  for (const name of ["export", "release", "mark"])
    expect((await call(name)).structuredContent.errors[0].code).toBe("writes-off");
  expect(await output()).toEqual({});
});

test.each([null, "", "b".repeat(64)])("the official client is rejected with the token %j", async (token) => {
  await startServer();
  await expect(connectMcpClient(listener.port, token)).rejects.toThrow(/401|token|unauthorized/i);
});

test("Host, Origin, path, method and size are checked, and the server keeps running", async () => {
  await startServer();
  expect(await fetchStatus({ headers: { host: `rebound.invalid:${listener.port}` } })).toBe(403);
  expect(await fetchStatus({ headers: { origin: `http://127.0.0.1:${listener.port}` } })).toBe(403);
  expect(await fetchStatus({ path: "/" })).toBe(404);
  expect(await fetchStatus({ method: "GET", body: "" })).toBe(405);
  expect(await fetchStatus({ headers: { "content-length": 1_000_001 } })).toBe(413);
  expect(await fetchStatus({ headers: { "transfer-encoding": "chunked" }, body: " ".repeat(1_000_001) })).toBe(413);
  expect(await fetchStatus({ body: "{" })).toBe(400);
  expect(await fetchStatus({ headers: { host: `localhost:${listener.port}` } })).toBe(200);
});

test("a port in use is reported, and closing releases the port while a client is connected", async () => {
  const { start: startListener } = await startServer();
  const { port } = listener;
  expect(await startListener(port)).toMatchObject({
    problem: { code: "port-in-use", message: expect.stringContaining(`Port ${port} is in use`) },
  });
  await listener.close();
  listener = unwrapResult(await startListener(port));
});

test("revision 2026-07-28 has the same tools, results and token check as the earlier ones", async () => {
  const legacy = await startServer(false);
  const modern = await connectMcpClient(listener.port, TOKEN, "2026-07-28");
  expect(modern.client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect(await modern.tools()).toEqual(await legacy.tools());
  for (const name of ["validate", "export"]) {
    const { structuredContent, isError } = await legacy.call(name);
    expect(await modern.call(name)).toMatchObject({ structuredContent, isError });
  }
  await expect(connectMcpClient(listener.port, "wrong", "2026-07-28")).rejects.toThrow();
});
