/** Started by main.ts, inside the network namespace, with the path of the project's own copy of Claude Code. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createAuthoringTools } from "../../src/core/mcp/authoring-tools.ts";
import { formatRegistrationCommand } from "../../src/core/mcp/registration.ts";
import { startMcpListener } from "../../src/hosts/node/mcp-listener.ts";
import { createNoteText, createSkillNote, NEWSROOM_NOTES } from "../support/authoring/sample-vault.ts";
import { createWorkspace, removeWorkspaces, unwrapResult } from "../support/authoring/workspace.ts";
import {
  CLAUDE_PLUGIN_CASES,
  createClaudePluginFiles,
  filterCaseNames,
} from "../support/skills/claude-plugin-cases.ts";
import { writeFiles } from "../support/write-files.ts";
import { startMessagesServer } from "./messages-server.ts";

const TOKEN = "c".repeat(64);
const qualifyNames = (...names) => names.map((name) => `vault-skills:${name}`);
const filterExportedNames = (names) => names.filter((name) => name.startsWith("vault-skills:")).sort();

async function runCheck(title, body) {
  await body();
  console.log(`ok  ${title}`);
}

async function main(binary) {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Run this through `npm run test:claude`.");
  const fixture = await createWorkspace(NEWSROOM_NOTES, { releaseFolder: "~/repo", supportingRoot: "~/files" });
  const cwd = join(fixture.root, "work");
  await writeFiles(cwd, {});
  await writeFiles(fixture.home, { "repo/.git/HEAD": "", "files/Team/Skills/Trim/rules.md": "Cut adverbs." });
  const api = await startMessagesServer();
  const listTools = async () => createAuthoringTools(fixture.authoring, () => fixture.state.settings);
  const mcp = unwrapResult(
    await startMcpListener(fixture.state.node, 0, () => TOKEN, {
      version: "1.0.0",
      listTools,
      allowsWrites: () => true,
    }),
  );

  async function runClaude(...args) {
    const env = {
      PATH: process.env.PATH,
      HOME: fixture.home,
      CLAUDE_CONFIG_DIR: join(fixture.home, ".claude"),
      ANTHROPIC_BASE_URL: api.url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    };
    const child = spawn(binary, args, { cwd, env, stdio: ["ignore", "pipe", "inherit"], timeout: 120_000 });
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
    assert.equal(status, 0, `claude ${args.join(" ")}\n${output}`);
    return output;
  }

  /** Runs one Claude Code session. Returns its init message and the requests that the scripted model received. */
  async function runSession(prompt, replies, ...flags) {
    api.requests.length = 0;
    api.queue.push(...replies.map((reply) => (typeof reply === "string" ? { text: reply } : reply)));
    const output = await runClaude("-p", prompt, "--output-format", "stream-json", "--verbose", ...flags);
    const messages = output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.equal(api.requests.length, replies.length, output);
    return { init: messages.find(({ subtype }) => subtype === "init"), sent: [...api.requests] };
  }

  console.log((await runClaude("--version")).trim());
  assert.ok((await fixture.exportNotes()).completed && (await fixture.exportRelease("1.0.0")).completed);

  await runCheck("an export and a release validate with --strict", async () => {
    for (const directory of [fixture.outputDirectory, join(fixture.home, "repo")]) {
      assert.equal(JSON.parse(await runClaude("plugin", "validate", directory, "--strict", "--json")).success, true);
    }
  });

  await runCheck("every agent, skill and command loads", async () => {
    const { init } = await runSession("hi", ["Hello."]);
    assert.ok(init.plugins.some(({ name }) => name === "vault-skills"));
    assert.deepEqual(filterExportedNames(init.agents), qualifyNames("copy-desk", "editor", "fact-checker", "vault"));
    assert.deepEqual(filterExportedNames(init.slash_commands), qualifyNames("new-skill", "resume", "standup", "trim"));
  });

  await runCheck("an agent gets its policies, its preloaded skill, its tools and the manifest path", async () => {
    const args = {
      subagent_type: "vault-skills:editor",
      description: "Edit",
      prompt: "Edit this.",
      run_in_background: false,
    };
    const { sent } = await runSession("hi", [{ toolCalls: [{ name: "Agent", args }] }, "Edited.", "Done."]);
    const request = JSON.stringify(sent[1]);
    for (const part of [
      "Name the source",
      "Never change a quotation",
      "Spell out one to nine",
      `${fixture.outputDirectory}/.vault-skills-manifest.json`,
    ]) {
      assert.ok(request.includes(part), `The agent's request lacks "${part}".`);
    }
    assert.ok(!/British|Not for export/.test(request));
    assert.deepEqual(sent[1].tools.map(({ name }) => name).sort(), ["Agent", "Edit", "Read", "Skill"]);
  });

  await runCheck("three dashes in a description do not remove an agent's tool list", async () => {
    await fixture.writeNotes({
      "Dash.md": createNoteText("type: agent\ndescription: Reads --- only\ncrosscutting: true\ntools: [Read]"),
    });
    assert.ok((await fixture.exportNotes()).completed);
    const { sent } = await runSession("hi", ["Hello."], "--agent", "vault-skills:dash");
    assert.deepEqual(
      sent[0].tools.map(({ name }) => name).filter((name) => name !== "DeferredToolPlaceholder"),
      ["Read"],
    );
  });

  await runCheck("a note's own shell command runs, and an embedded note's does not", async () => {
    await fixture.writeNotes({
      "Own.md": createSkillNote("allowed-tools: Bash", "!`touch own`\n\n![[Clip]]"),
      "Clip.md": "!`touch inline`\n\n```!\ntouch fenced\n```",
    });
    assert.ok((await fixture.exportNotes()).completed);
    await runSession("/vault-skills:own", ["Done."]);
    assert.deepEqual(
      ["own", "inline", "fenced"].filter((name) => existsSync(join(cwd, name))),
      ["own"],
    );
  });

  await runCheck("the command from the settings registers the server, and a tool call is answered", async () => {
    const [, ...words] = formatRegistrationCommand(mcp.port, TOKEN).match(/"[^"]*"|\S+/g);
    await runClaude(...words.map((word) => word.replaceAll('"', "")));
    const name = "mcp__vault-skills__vault_skills_validate";
    const { init, sent } = await runSession(
      "hi",
      [{ toolCalls: [{ name, args: {} }] }, "Done."],
      "--allowedTools",
      name,
    );
    assert.equal(init.mcp_servers.find((server) => server.name === "vault-skills")?.status, "connected");
    assert.equal(init.tools.filter((tool) => tool.startsWith("mcp__vault-skills__")).length, 6);
    const result = sent[1].messages.flatMap(({ content }) => content).find(({ type }) => type === "tool_result");
    const reply = JSON.parse(typeof result.content === "string" ? result.content : result.content[0].text);
    assert.deepEqual([reply.ok, reply.counts], [true, { skills: 3, agents: 4, policies: 3, commands: 1 }]);
  });

  await runCheck("each plugin layout has the expected skills", async () => {
    await writeFiles(fixture.home, createClaudePluginFiles(fixture.home));
    const { init } = await runSession("hi", ["Hello."]);
    for (const [index, { title, expectedNames, claudeNames }] of CLAUDE_PLUGIN_CASES.entries())
      assert.deepEqual(filterCaseNames(init.slash_commands, index), claudeNames ?? expectedNames, title);
  });

  await Promise.all([api.close(), mcp.close()]);
}

main(process.argv[2]).then(removeWorkspaces, async (error) => {
  console.error(error);
  await removeWorkspaces();
  process.exit(1);
});
