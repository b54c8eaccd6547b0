import { chmod, lstat, readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { applyChanges } from "../../src/core/diff/changes.ts";
import { createCliFixture } from "../support/cli-fixture.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";
import { waitUntil } from "../support/wait-until.ts";

const TEXT = "This is really very wordy.\n\nSee [[Plan]] for the 12 steps.\n";
const REPLY = "This is wordy.\n\nSee [[Plan]] for the 12 steps.";

let cli, model, skillName;
beforeEach(async () => {
  skillName = "tighten";
  model = await startScriptedServer();
  cli = await createCliFixture({ "note.md": TEXT });
});
afterEach(() => Promise.all([cli.close(), model.close()]));

const buildRunArgs = (...extraArgs) => ["run", skillName, ...extraArgs, "--base-url", model.url];
const runJsonCommand = async (extraArgs, options) => {
  const { stdout, code } = await cli.run(buildRunArgs(...extraArgs, "--json"), options);
  return { ...JSON.parse(stdout), code };
};
const readNote = () => readFile(join(cli.home, "note.md"), "utf8");
const getProblemCodes = ({ problems }) => problems.map(({ code }) => code);

test("stdout has only the result, for a file or for stdin, and the file is unchanged", async () => {
  model.reply(`Here is the revised text:\n\n${REPLY}`, REPLY);
  const fromFile = await cli.run(buildRunArgs("note.md", "--instruction", "be brisk"));
  expect(fromFile).toMatchObject({ stdout: `${REPLY}\n`, code: 0 });
  expect(fromFile.stderr).toContain("Here is the revised text:");
  expect(model.requests[0].body.messages[1].content).toContain("be brisk");
  expect(await cli.run(buildRunArgs(), { input: TEXT })).toMatchObject({ stdout: `${REPLY}\n`, code: 0 });
  expect(await readNote()).toBe(TEXT);
});

test("--diff marks the changes, and control characters in a reply are escaped", async () => {
  model.reply(REPLY.replace("wordy", "wordy\x1b[2J"));
  const { stdout } = await cli.run(buildRunArgs("note.md", "--diff"));
  expect(stdout).toMatch(/\[-\s?really very/);
  expect(stdout).toContain("␛[2J");
  expect(stdout).not.toContain("\x1b");
});

test.each([
  ["front matter", (text) => `---\ntitle: Really very secret\n---\n${text}`],
  ["a BOM", (text) => `\uFEFF${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["all three", (text) => `\uFEFF---\ntitle: Really very secret\n---\n${text}`.replaceAll("\n", "\r\n")],
  ["mixed line endings", (text) => text.replace("\n", "\r\n")],
  ["no final newline", (text) => text.trimEnd()],
])("a file with %s sends the same passage, and keeps its format", async (_, formatFile) => {
  await writeFile(join(cli.home, "note.md"), formatFile(TEXT));
  model.reply(REPLY);
  const result = await runJsonCommand(["note.md", "--write"]);
  expect(result).toMatchObject({ status: "ready", text: formatFile(`${REPLY}\n`), code: 0 });
  expect(applyChanges(formatFile(TEXT), result.changes)).toBe(result.text);
  expect(await readNote()).toBe(result.text);
  const sent = model.requests[0].body.messages[1].content;
  expect(sent).toContain(TEXT.trim());
  expect(sent).not.toMatch(/secret|\r|\uFEFF/);
});

test("new lines take the file's line endings", async () => {
  model.reply("One.\n\nTwo.");
  expect((await runJsonCommand([], { input: "One and two.\r\n" })).text).toBe("One.\r\n\r\nTwo.\r\n");
});

test("--write follows a symlink, keeps the permissions, and adds only the state directory", async () => {
  await chmod(join(cli.home, "note.md"), 0o640);
  await symlink("note.md", join(cli.home, "link.md"));
  model.reply(REPLY);
  expect((await cli.run(buildRunArgs("link.md", "--write"))).code).toBe(0);
  expect(await readNote()).toBe(`${REPLY}\n`);
  expect((await lstat(join(cli.home, "link.md"))).isSymbolicLink()).toBe(true);
  expect((await stat(join(cli.home, "note.md"))).mode & 0o777).toBe(0o640);
  expect(await readdir(cli.home)).toEqual([".local", "link.md", "note.md"]);
});

test("a lost link is restored only if the skill opts in and there is no instruction", async () => {
  const unlinked = REPLY.replace("[[Plan]]", "Plan");
  model.reply(unlinked, unlinked, unlinked, unlinked);
  const restored = await runJsonCommand(["note.md"]);
  expect(restored.text).toBe(`${REPLY}\n`);
  expect(restored.problems).toEqual([
    expect.objectContaining({ code: "restored", message: expect.stringContaining("[[Plan]]") }),
  ]);
  for (const instruction of ["ohne Verweise", "unlink"]) {
    expect(getProblemCodes(await runJsonCommand(["note.md", "--instruction", instruction]))).toEqual(["link-lost"]);
  }
  const { stdout } = await cli.run(["run", "summarize", "note.md", "--base-url", model.url]);
  expect(stdout).toBe(`${unlinked}\n`);
});

test("findings are warnings, and keep --write from writing", async () => {
  const broken = "This is wordy.\n\nSee below for the 21 steps.";
  model.reply(broken, broken);
  const result = await runJsonCommand(["note.md"]);
  expect(result).toMatchObject({ status: "ready", text: `${broken}\n`, code: 0 });
  const warnings = result.problems.filter(({ severity }) => severity === "warning").map(({ message }) => message);
  expect(warnings).toEqual(
    expect.arrayContaining([expect.stringContaining("[[Plan]]"), expect.stringContaining("12")]),
  );
  expect((await runJsonCommand(["note.md", "--write"])).code).toBe(1);
  expect(await readNote()).toBe(TEXT);
});

test.each([
  ["cut-off", { text: "This is", finish: "length" }],
  ["cut-off", { text: "This is", finish: null }],
  ["refused", "I'm sorry, but I can't help with that request."],
  ["failed", ""],
  ["failed", { status: 401, body: { error: "no" } }],
  ["failed", { body: "<html>Sign in</html>", headers: { "content-type": "text/html" } }],
])("a reply that is %s is never the result (%j)", async (status, script) => {
  model.reply(script, script);
  const result = await runJsonCommand(["note.md", "--write"]);
  expect(result).toMatchObject({ status, text: TEXT, changes: [], code: 1 });
  expect(result.problems.some(({ severity }) => severity === "error")).toBe(true);
  expect(await cli.run(buildRunArgs("note.md"))).toMatchObject({ stdout: "", code: 1 });
  expect(await readNote()).toBe(TEXT);
});

test("a reply that keeps only a small part of a file is written only with --allow-shorter", async () => {
  const paragraph = "Some plain words stand here, and go on for a while. ".repeat(3).trim();
  await writeFile(join(cli.home, "note.md"), `${paragraph}\n\n`.repeat(3));
  model.reply(paragraph, paragraph);
  const refused = await runJsonCommand(["note.md", "--write"]);
  expect(refused.code).toBe(1);
  expect(refused.problems.at(-1)).toMatchObject({
    code: "not-written",
    message: expect.stringContaining("--allow-shorter"),
  });
  expect(await readNote()).toBe(`${paragraph}\n\n`.repeat(3));
  expect((await runJsonCommand(["note.md", "--write", "--allow-shorter"])).code).toBe(0);
  expect(await readNote()).toBe(`${paragraph}\n\n`);
});

test("a read-only file is not replaced", async () => {
  await chmod(join(cli.home, "note.md"), 0o444);
  model.reply(REPLY);
  expect((await cli.run(buildRunArgs("note.md", "--write"))).stderr).toContain("read-only");
  expect(await readNote()).toBe(TEXT);
});

test("text after front matter that ends the file starts on a line of its own", async () => {
  model.reply("New text.");
  expect((await runJsonCommand(["--instruction", "write"], { input: "---\na: b\n---" })).text).toBe(
    "---\na: b\n---\nNew text.",
  );
});

test("a file that changes during the request is not overwritten", async () => {
  const reply = createDeferredReply(REPLY);
  model.reply(reply.script);
  const result = runJsonCommand(["note.md", "--write"]);
  await waitUntil(() => model.requests.length > 0);
  await writeFile(join(cli.home, "note.md"), "Newer.");
  reply.release();
  expect(await result).toMatchObject({ code: 1, text: `${REPLY}\n`, problems: [{ code: "changed" }] });
  expect(await readNote()).toBe("Newer.");
});

test("Ctrl+C closes the connection and writes nothing", async () => {
  model.reply(createDeferredReply(REPLY).script);
  const { child, result } = cli.start(buildRunArgs("note.md", "--write"));
  await waitUntil(() => model.requests.length > 0);
  child.kill("SIGINT");
  expect(await result).toMatchObject({ code: 1, stdout: "" });
  await waitUntil(() => model.requests[0].closed);
  expect(await readNote()).toBe(TEXT);
});

test.each(["ollama", "openai", "anthropic"])(
  "%s at another host gets only the key that is meant for it",
  async (provider) => {
    const vendorKeys = {
      OPENAI_API_KEY: "leak-1",
      ANTHROPIC_API_KEY: "leak-2",
      OLLAMA_API_KEY: "leak-3",
      OPENAI_ORG_ID: "leak-4",
    };
    const env = { ...vendorKeys, OPENAI_CUSTOM_HEADERS: "X-A: leak-5", ANTHROPIC_CUSTOM_HEADERS: "X-A: leak-6" };
    model.reply(REPLY, REPLY);
    const extraArgs = ["note.md", "--provider", provider, "--model", "scripted"];
    expect((await runJsonCommand(extraArgs, { env })).status).toBe("ready");
    await runJsonCommand(extraArgs, { env: { ...env, SKILL_RUNNER_API_KEY: "own" } });
    expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, "Bearer own"]);
    expect(JSON.stringify(model.all)).not.toContain("leak-");
  },
);

test("a vendor without its key is refused before any request", async () => {
  const { stderr, code } = await cli.run(["run", "tighten", "note.md", "--provider", "openai"], {
    env: { SKILL_RUNNER_API_KEY: "own" },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining("Set OPENAI_API_KEY")]);
});

test("a text too long for the model is refused, and runs with --parts", async () => {
  skillName = "change-tone";
  const paragraphs = [1, 2, 3].map(
    (index) => `Start ${index} is old. ${"Some plain words stand here. ".repeat(100)}End.`,
  );
  const input = paragraphs.join("\n\n");
  model.models[0].contextTokens = 2500;
  expect(getProblemCodes(await runJsonCommand([], { input }))).toEqual(["too-long"]);
  model.reply(...paragraphs.map((text) => text.replace("old", "new")));
  expect(await runJsonCommand(["--parts"], { input })).toMatchObject({
    status: "ready",
    text: input.replaceAll("old", "new"),
  });
});

test("when the context limit is unknown, a part that the server rejects is split again", async () => {
  const paragraphs = ["One is old here.", "Two is old here."];
  const tooLong = { status: 400, body: { error: { message: "This model's maximum context length is 20 tokens" } } };
  model.reply(tooLong, ...paragraphs.map((text) => text.replace("old", "new")));
  const input = paragraphs.join("\n\n");
  const result = await runJsonCommand(["--parts", "--provider", "openai", "--model", "scripted"], { input });
  expect(result).toMatchObject({ status: "ready", text: input.replaceAll("old", "new"), problems: [] });
});

test.each([
  ["too-large", "word ".repeat(100_001)],
  ["too-large", "word ".repeat(2_000_000)],
  ["not-utf-8", Buffer.from("caf\xe9 au lait", "latin1")],
  ["not-utf-8", Buffer.from("plain words", "utf16le")],
  ["no-text", "---\ntitle: Empty\n---\n\n"],
])("bad input is refused as %s, and nothing is sent", async (code, input) => {
  expect(await runJsonCommand([], { input })).toMatchObject({ status: "failed", code: 1, problems: [{ code }] });
  expect(model.all).toEqual([]);
});

test("a missing file and a mistyped skill are named", async () => {
  expect((await cli.run(buildRunArgs("absent.md"))).stderr).toContain("absent.md could not be read");
  const { stderr, code } = await cli.run(["run", "tihgten", "note.md", "--base-url", model.url]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('no skill called "tihgten"')]);
  expect(model.all).toEqual([]);
});

test("a passage whose reply would exceed the output limit names that limit", async () => {
  skillName = "change-tone";
  model.models = [{ id: "scripted", contextTokens: 1_048_576 }];
  await writeFile(join(cli.home, "note.md"), "1234567890 and more.\n\n".repeat(6000));
  const { problems } = await runJsonCommand(["note.md"]);
  expect(problems).toMatchObject([{ code: "too-long", message: expect.stringContaining("limited to 64,000") }]);
});
