import { createAgentNote, createNoteText, createSkillNote } from "../../../../tests/support/authoring/sample-vault.ts";
import {
  createWorkspace,
  parseFrontMatterYaml,
  readFiles,
  unwrapResult,
} from "../../../../tests/support/authoring/workspace.ts";

const NOTES = {
  "Boss.md": createAgentNote(),
  "a/Twin.md": createAgentNote("parent: Boss"),
  "b/Twin.md": "Plain.",
  "S.md": createSkillNote(),
  "_skills/x.md": "X.",
};

async function markAndReadFrontMatter(keys, mark, settings = {}) {
  const workspace = await createWorkspace({ ...NOTES, "b/N.md": createNoteText(keys, "Body.") }, settings);
  unwrapResult(await workspace.authoring.markNote("b/N.md", mark));
  return parseFrontMatterYaml((await readFiles(workspace.vault))["b/N.md"]);
}

test("the parent becomes a link that resolves to the parent's note", async () => {
  expect(await markAndReadFrontMatter("x: 1", { kind: "skill", parent: "[[Boss|him]]", description: "d" })).toEqual({
    x: 1,
    type: "skill",
    parent: "[[Boss]]",
    description: "d",
  });
  expect((await markAndReadFrontMatter("x: 1", { kind: "skill", parent: "a/Twin.md" })).parent).toBe("[[a/Twin]]");
});

test("in tag mode the old kind's tag is swapped, and other tags stay", async () => {
  expect(
    await markAndReadFrontMatter("tags: draft, Agent/Policy\ntype: essay", { kind: "skill" }, { typeSource: "tag" }),
  ).toEqual({
    tags: ["draft", "agent/skill"],
    type: "essay",
  });
});

test("a command loses its tree keys", async () => {
  expect(
    await markAndReadFrontMatter("type: agent\nparent: Boss\nroot: true\ncrosscutting: true\nslot: s\nmodel: m", {
      kind: "command",
    }),
  ).toEqual({ type: "command", model: "m" });
});

test.each([
  ["missing", "Gone.md", undefined],
  ["missing", "../outside.md", undefined],
  ["note-imported", "_skills/x.md", undefined],
  ["parent-unresolved", "S.md", "Nobody"],
  ["parent-not-agent", "Boss.md", "S"],
  ["cycle", "Boss.md", "Boss"],
  ["cycle", "Boss.md", "a/Twin"],
])("%s: %s is not marked under %s", async (code, path, parent) => {
  const workspace = await createWorkspace(NOTES);
  expect(await workspace.authoring.markNote(path, { kind: "agent", parent })).toMatchObject({
    ok: false,
    problem: { code },
  });
  expect(await readFiles(workspace.vault)).toEqual(NOTES);
});

test("a note outside the authoring directory is not marked", async () => {
  const workspace = await createWorkspace(NOTES, { scope: "folder", folder: "a/" });
  expect(await workspace.authoring.markNote("S.md", { kind: "agent" })).toMatchObject({
    problem: { code: "out-of-scope" },
  });
});

test("a nesting key whose value is not a mapping is not erased", async () => {
  await expect(markAndReadFrontMatter("vault-skills: mine", { kind: "skill" }, { keyMode: "nested" })).rejects.toThrow(
    "would erase",
  );
});

test("marking keeps YAML comments, quoting and line endings", async () => {
  const workspace = await createWorkspace({ "N.md": "---\r\n# Why\r\nversion: 1.10\r\nx: 'a' # note\r\n---\r\nBody." });
  unwrapResult(await workspace.authoring.markNote("N.md", { kind: "skill" }));
  expect((await readFiles(workspace.vault))["N.md"]).toBe(
    "---\r\n# Why\r\nversion: 1.10\r\nx: 'a' # note\r\ntype: skill\r\n---\r\nBody.",
  );
});

test.each([
  ["mark-overwrites", "type: meeting"],
  ["front-matter", "a: [unclosed"],
])("%s: a note with %j is left unchanged", async (code, keys) => {
  const notes = { "N.md": createNoteText(keys) };
  const workspace = await createWorkspace(notes);
  expect(await workspace.authoring.markNote("N.md", { kind: "skill" })).toMatchObject({ problem: { code } });
  expect(await readFiles(workspace.vault)).toEqual(notes);
});

test("the values that a mark replaces in an unmarked note are reported", async () => {
  const workspace = await createWorkspace({ ...NOTES, "N.md": createNoteText("parent: Projects\nslot: 3") });
  expect(unwrapResult(await workspace.authoring.markNote("N.md", { kind: "skill", parent: "Boss" })).replaced).toEqual([
    { key: "parent", value: '"Projects"' },
    { key: "slot", value: "3" },
  ]);
});

test("a second root is refused", async () => {
  const workspace = await createWorkspace({ ...NOTES, "Root.md": createAgentNote("root: true") });
  expect(await workspace.authoring.markNote("Boss.md", { kind: "agent", root: true })).toMatchObject({
    problem: { code: "root-duplicate" },
  });
});
