import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createDefaultConnection } from "../../src/core/providers/descriptors/registry.ts";
import { getSettingRow } from "../support/browser/setting-row.ts";
import { COMMUNITY_PLUGINS, type SamplePlugin } from "../support/discovery/sample-plugins.ts";
import { createManyPlugins } from "../support/discovery/tracker-fixture.ts";
import { launchHost, type LaunchOptions, type StandInHost } from "../support/host/launch.ts";
import { startScriptedServer, type ScriptedServer } from "../support/servers/scripted.ts";
import { waitUntil } from "../support/wait-until.ts";

const NOTE = "# Plan\n\nPaint the hall. Fix the door.\n";
const NEW_BOARD = "obsidian-kanban:create-new-kanban-board";
const KANBAN_SKILL = ".obsidian-agent/plugin-skills/obsidian-kanban.skill.md";

const toMockPlugin = ({ commands, ...manifest }: SamplePlugin) => ({
  ...manifest,
  commands: Object.entries(commands).map(([id, name]) => ({ id, name })),
});
const [KANBAN, ...OTHERS] = COMMUNITY_PLUGINS.map(toMockPlugin);

let host: StandInHost;
let server: ScriptedServer;
beforeEach(async () => {
  server = await startScriptedServer();
});
afterEach(async () => {
  const { errors } = host;
  await Promise.all([host.close(), server.close()]);
  expect(errors).toEqual([]);
});

async function launchWithPlugins({ discovery = {}, ...options }: LaunchOptions & { discovery?: object } = {}) {
  host = await launchHost({
    open: "Plan.md",
    plugins: [KANBAN, ...OTHERS],
    servers: [server.url],
    settings: { connections: [{ ...createDefaultConnection("ollama"), baseUrl: server.url }], discovery },
    ...options,
    vault: { "Plan.md": NOTE, "Other.md": NOTE, ...options.vault },
  });
}

const evaluateInPage = (code: string) => host.page.evaluate(code);
const getExecutedCommands = () => evaluateInPage("host.executedCommandIds");
const readVaultFile = (path) => readFile(join(host.vaultPath, path), "utf8");
const getButton = (name) => host.page.getByRole("button", { name, exact: true });
const getCard = (name) => host.page.getByRole("group", { name, exact: true });
const waitForText = (text) => host.page.getByText(text).first().waitFor();
const createExecuteReply = (...ids) => ({
  toolCalls: ids.map((command_id) => ({ name: "execute_command", args: { command_id } })),
});

async function typeInDialog(command, label, text) {
  await host.runCommand(command);
  await host.page.getByLabel(label, { exact: true }).waitFor();
  await host.page.keyboard.type(text);
}
const findPlugin = (task) => typeInDialog("find-plugin", "Task", task);
async function submitRequest(request) {
  await typeInDialog("do-with-plugins", "Request", request);
  await host.page.keyboard.press("Enter");
}

async function runCard(name, expected) {
  await getCard(name).getByRole("button", { name: /^Run/ }).first().click();
  await getCard(name).getByText(expected).waitFor();
}

describe("inventory updates", () => {
  test("nothing is written until the first use, and then enabling a plugin makes its skill appear", async () => {
    await launchWithPlugins({ plugins: [{ ...KANBAN, enabled: false }, ...OTHERS], fakeClock: true });
    await host.advanceClock(5000);
    expect(host.ioLog.filter((call) => call.includes(".obsidian-agent/vault-dna"))).toEqual([]);
    expect(existsSync(join(host.vaultPath, ".obsidian-agent"))).toBe(false);

    await findPlugin("a Kanban board");
    await waitForText("“Kanban” fits, but is disabled");
    expect(await getButton("Run").count()).toBe(0);
    await host.page.keyboard.press("Escape");
    await waitUntil(() => readVaultFile(".obsidian-agent/vault-dna.json"));
    expect(existsSync(join(host.vaultPath, KANBAN_SKILL))).toBe(false);

    await evaluateInPage(`host.setPluginEnabled("obsidian-kanban", true)`);
    await host.advanceClock(5000);
    expect(await readVaultFile(KANBAN_SKILL)).toContain(NEW_BOARD);
    await evaluateInPage(`host.removePlugin("obsidian-kanban")`);
    await host.advanceClock(5000);
    expect(existsSync(join(host.vaultPath, KANBAN_SKILL))).toBe(false);
  });

  test("polls with 200 plugins and no change do no I/O, and stop on unload", async () => {
    await launchWithPlugins({ plugins: createManyPlugins(200).map(toMockPlugin), discovery: { enabled: true } });
    await waitUntil(() => readVaultFile(".obsidian-agent/vault-dna.json"));
    await evaluateInPage(`{
      const { commands } = app.commands;
      window.polls = 0;
      Object.defineProperty(app.commands, "commands", { get: () => (polls++, commands) });
    }`);
    await host.page.waitForFunction("polls >= 1");
    host.ioLog.length = 0;
    await host.page.waitForFunction("polls >= 3");
    expect(host.ioLog).toEqual([]);
    await findPlugin("chart");
    await host.unloadPlugin();
    expect(await host.listLeaks()).toEqual([]);
  });

  test("a scan uses no network, and never opens another plugin's settings", async () => {
    await launchWithPlugins({ vault: { ".obsidian/plugins/obsidian-git/data.json": '{"key":"TOKEN"}' } });
    await evaluateInPage(`app.plugins.plugins["obsidian-git"] = { settings: { key: "TOKEN" } }`);
    host.ioLog.length = 0;
    await findPlugin("git");
    await waitUntil(() => readVaultFile(".obsidian-agent/vault-dna.json"));
    expect(host.ioLog.filter((call) => !/^adapter\.\w+ \.obsidian-agent|skill-runner/.test(call))).toEqual([]);
    expect(server.all).toEqual([]);
    const directory = ".obsidian-agent/plugin-skills";
    const names = await readdir(join(host.vaultPath, directory));
    const texts = await Promise.all(
      [...names, "../vault-dna.json"].map((name) => readVaultFile(`${directory}/${name}`)),
    );
    expect(names).toContain("obsidian-git.skill.md");
    expect(texts.join()).not.toMatch(/TOKEN|data\.json|README/);
  });

  test("a notice is shown if Obsidian's private plugin registry has an unexpected shape", async () => {
    await launchWithPlugins();
    await evaluateInPage("app.internalPlugins = undefined");
    await host.runCommand("find-plugin");
    await waitForText("Discovery is unavailable: this version of Obsidian does not offer its list of core plugins.");
  });
});

describe("Do with my plugins", () => {
  test.each([false, true])("a Kanban request leads to a card that only Run executes (mobile: %s)", async (mobile) => {
    await launchWithPlugins({ mobile });
    await host.selectText("Paint the hall.");
    server.reply(createExecuteReply(NEW_BOARD), "Press <b>Run</b> to make it.");
    await submitRequest("make a Kanban board");
    await waitForText("Press <b>Run</b> to make it.");
    expect(await getCard("Create new board").innerText()).toContain("Kanban · on Plan.md");
    await waitForText("Sent to Ollama: Kanban");
    await waitForText(`Called execute_command`);
    expect(JSON.stringify(server.requests[0].body)).not.toMatch(/Paint|Plan\.md|Excalidraw/);
    expect(await getExecutedCommands()).toEqual([]);

    await runCard("Create new board", "Started. The note's text has not changed.");
    expect(await getExecutedCommands()).toEqual([NEW_BOARD]);
  });

  test("Skill Runner's own commands and excluded plugins get no card, and closing runs nothing", async () => {
    await launchWithPlugins({ discovery: { switchedOff: ["obsidian-git"] } });
    server.reply(createExecuteReply("skill-runner:find-plugin", "obsidian-git:commit", NEW_BOARD), "There.");
    await submitRequest("commit with git");
    await waitForText("There.");
    expect(await host.page.getByText("Refused execute_command").count()).toBe(2);
    expect(await getButton("Run").count()).toBe(1);
    expect(server.requests[0].body.messages.at(-1).content).not.toContain("obsidian-git");
    await host.page.keyboard.press("Escape");
    expect(await getExecutedCommands()).toEqual([]);
  });

  test("Stop aborts the request, and so does closing the dialog", async () => {
    await launchWithPlugins();
    const neverSettles = new Promise(() => {});
    server.reply({ text: "Let me", until: neverSettles }, { text: "Well now", until: neverSettles });
    await submitRequest("make a Kanban board");
    await waitForText("Let me");
    await getButton("Stop").click();
    await waitForText("Stopped.");
    await getCard("Create new board").waitFor();
    await getButton("Ask").click();
    await waitForText("Well now");
    await host.page.keyboard.press("Escape");
    await waitUntil(() => server.requests.every(({ closed }) => closed));
    expect(server.requests).toHaveLength(2);
  });

  test("a double click on Stop only stops, and one on Ask only asks", async () => {
    await launchWithPlugins();
    const { promise, resolve } = Promise.withResolvers();
    server.reply({ text: "Let me", until: promise }, { text: "Well now", until: promise });
    await submitRequest("make a Kanban board");
    await waitForText("Let me");
    await getButton("Stop").dblclick({ delay: 80 });
    await waitForText("Stopped.");
    await getButton("Ask").dblclick({ delay: 80 });
    await waitForText("Well now");
    resolve(null);
    await waitForText("Answered by");
    expect(server.requests).toHaveLength(2);
  });

  test("a model without tool support is reported, and the resolver's cards are shown instead", async () => {
    await launchWithPlugins();
    server.models = [{ id: "scripted", capabilities: ["completion"] }];
    server.reply({ status: 400, body: { error: "scripted does not support tools" } });
    await submitRequest("make a Kanban board");
    await host.page.locator(".skill-runner-card-failed", { hasText: /scripted.*tools/ }).waitFor();
    await runCard("Create new board", "Started.");
    expect(await getExecutedCommands()).toEqual([NEW_BOARD]);
  });
});

describe("a command card", () => {
  const SHOUT = `editorCheckCallback(checking, editor) {
    if (!checking) editor.replaceSelection(editor.getSelection().toUpperCase());
    return editor.somethingSelected() || !checking;
  }`;

  async function openShoutCard(implementation, selection = "Paint the hall.") {
    await launchWithPlugins({ plugins: [{ id: "loud", name: "Loud", commands: [{ id: "shout", name: "Shout" }] }] });
    await evaluateInPage(`app.commands.addCommand({ id: "loud:shout", name: "Loud: Shout", ${implementation} })`);
    await (selection ? host.selectText(selection) : host.setSelection([0, 0]));
    await findPlugin("shout");
    await getCard("Shout").waitFor();
  }

  test("returns to its note and selection, reports that the text changed, and can restore it", async () => {
    await openShoutCard(SHOUT);
    await host.selectText("door");
    await host.openNote("Other.md", true);
    await runCard("Shout", "Started. The note's text changed.");
    expect(await evaluateInPage("app.workspace.activeEditor.file.path")).toBe("Plan.md");
    expect(await host.getText()).toBe(NOTE.replace("Paint the hall", "PAINT THE HALL"));
    await getButton("Restore the text").click();
    expect(await host.getText()).toBe(NOTE);
  });

  test("does not restore over a later edit", async () => {
    await openShoutCard(SHOUT);
    await runCard("Shout", "Started.");
    await evaluateInPage(`host.view.dispatch({ changes: { from: 0, insert: "Later. " } })`);
    await getButton("Restore the text").click();
    await waitForText("Plan.md has changed again");
    expect(await host.getText()).toContain("Later. ");
  });

  test.each([
    ["the note was edited", `host.view.dispatch({ changes: { from: 0, insert: "!" } })`, "has changed since you asked"],
    ["the tab shows another note with the same text", `host.openNote("Other.md")`, "Plan.md is no longer open"],
    ["the plugin was disabled", `host.setPluginEnabled("loud", false)`, "“Loud” is disabled"],
  ])("is refused when %s", async (_, interveningScript, message) => {
    await openShoutCard(SHOUT);
    await evaluateInPage(interveningScript);
    await runCard("Shout", message);
    expect(await host.getText()).toContain("Paint the hall.");
  });

  test("is unavailable when its check callback or executeCommandById returns false", async () => {
    await openShoutCard(SHOUT, "");
    await runCard("Shout", "Unavailable");
    await evaluateInPage(
      `app.commands.addCommand({ id: "loud:shout", name: "Loud: Shout", callback() { throw new Error("Hoarse."); } })`,
    );
    await runCard("Shout", "The command failed: Hoarse.");
    await evaluateInPage("void (app.commands.executeCommandById = () => false)");
    await runCard("Shout", "Unavailable");
  });

  test("requires confirmation for every run of a risky command", async () => {
    await launchWithPlugins();
    await findPlugin("discard all changes");
    const riskyCard = getCard("CAUTION: Discard all changes");
    for (const executedCount of [0, 1]) {
      await riskyCard.getByRole("button", { name: /^Run( again)?$/ }).dblclick();
      expect(await getExecutedCommands()).toHaveLength(executedCount);
      await getButton("Run anyway").click();
      await riskyCard.getByText("Started.").waitFor();
    }
    expect(await getExecutedCommands()).toHaveLength(2);
  });
});

test("Find a plugin points to the community browser when no plugin matches", async () => {
  await launchWithPlugins();
  await evaluateInPage("void (app.setting.openTabById = (id) => (window.opened = id))");
  await findPlugin("translate the text");
  await waitForText("Nothing installed does this.");
  await getButton("Open community plugins").click();
  expect(await evaluateInPage("window.opened")).toBe("community-plugins");
});

test("the settings enable discovery, move its folder, override the command filter and exclude a plugin", async () => {
  await launchWithPlugins({ plugins: [KANBAN] });
  const page = await host.openSettings();
  const getRow = (name) => getSettingRow(page, name);
  const clickToggle = (name) => getRow(name).locator(".checkbox-container").click();
  await page.getByText("Turn this vault's plugins into skills").click();
  await clickToggle("Use installed plugins as skills");
  await waitUntil(() => readVaultFile(KANBAN_SKILL));

  const folderInput = getRow("Folder for the list and the skills").locator("input");
  await folderInput.fill("../out");
  await folderInput.press("Enter");
  await waitForText("“../out” is not a folder inside the vault.");
  await folderInput.fill("Agent");
  await folderInput.press("Enter");
  const movedSkillPath = "Agent/plugin-skills/obsidian-kanban.skill.md";
  await waitUntil(() => readVaultFile(movedSkillPath));
  expect(await readVaultFile(movedSkillPath)).not.toContain("open-board-settings");
  expect(existsSync(join(host.vaultPath, KANBAN_SKILL))).toBe(false);

  await getButton("Scan").click();
  await waitForText("Plugins found: 1. With a skill: 1.");
  await page.getByText("Enabled, 4 usable commands.").click();
  await clickToggle("Open board settings");
  await waitUntil(async () => (await readVaultFile(movedSkillPath)).includes("open-board-settings"));
  await clickToggle("Use this plugin");
  await waitUntil(async () => {
    expect(JSON.parse(await readFile(host.dataPath, "utf8")).discovery.switchedOff).toEqual(["obsidian-kanban"]);
    return true;
  });
});

test("Find a plugin matches an incomplete word, a disabled plugin's format, and part of a request", async () => {
  await launchWithPlugins({
    plugins: [KANBAN, ...OTHERS.map((each) => ({ ...each, enabled: each.id !== "obsidian-pandoc" }))],
  });
  await findPlugin("kanb");
  await waitForText("“Kanban” fits, and is enabled");
  await host.page.getByLabel("Task", { exact: true }).fill("export to Word");
  await waitForText("“Pandoc Plugin” fits, but is disabled");
  await host.page.getByLabel("Task", { exact: true }).fill("sync my tasks with Todoist");
  await waitForText("These plugins match only part of this.");
  expect(await host.page.locator(".skill-runner-candidate strong").allTextContents()).toContain("Tasks");
});

test("a request is not sent to another connection if the default one is absent", async () => {
  const connections = [{ ...createDefaultConnection("ollama"), baseUrl: server.url }];
  await launchWithPlugins({ settings: { connections, connection: "deleted" } });
  await submitRequest("make a Kanban board");
  await waitForText("The default connection no longer exists.");
  expect(server.all).toEqual([]);
});

test("a dialog that is still loading does not open after unload", async () => {
  await launchWithPlugins();
  await evaluateInPage(`{
    const { adapter } = app.vault;
    const exists = adapter.exists.bind(adapter);
    const gate = new Promise((resolve) => (window.openGate = resolve));
    adapter.exists = (path) => path.startsWith(".obsidian-agent") ? ((window.isBlocked = true), gate.then(() => exists(path))) : exists(path);
    void (window.pendingCommand = app.commands.commands["skill-runner:find-plugin"].callback());
  }`);
  await host.page.waitForFunction("window.isBlocked");
  await host.unloadPlugin();
  await evaluateInPage("openGate(), pendingCommand");
  expect(await host.page.locator(".skill-runner-discovery").count()).toBe(0);
});
