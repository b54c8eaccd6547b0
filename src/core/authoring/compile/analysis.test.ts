import * as fc from "fast-check";
import { compileNotes } from "../../../../tests/support/authoring/compile.ts";
import {
  createAgentNote,
  createCommandNote,
  createNoteText,
  createPolicyNote,
  createSkillNote,
  NEWSROOM_NOTES,
} from "../../../../tests/support/authoring/sample-vault.ts";
import { createLinkResolver } from "../notes/links.ts";
import { slugifyName } from "../notes/names.ts";
import { listTreeNotes } from "./tree.ts";

const formatParentKey = (parent) => `parent: "[[${parent}]]"`;

describe("recognising notes", () => {
  test("the kind is the exact value of type", async () => {
    const { notes } = await compileNotes({
      "A.md": createSkillNote(),
      "B.md": createNoteText("type: Skill"),
      "C.md": createNoteText("type: [skill]"),
      "D.md": "type: skill",
      "E.txt": createSkillNote(),
    });
    expect(notes.map(({ path }) => path)).toEqual(["A.md"]);
  });

  test("tag mode reads whole front matter tags in any case, and ignores type and inline tags", async () => {
    const { notes, codes } = await compileNotes(
      {
        "A.md": createNoteText("description: d\ntags: [x, Agent/Skill]"),
        "B.md": createNoteText('description: d\ntag: "x, #agent/agent y"'),
        "C.md": createNoteText("tags: [agent/skill/old]\ntype: skill", "#agent/skill"),
        "D.md": createNoteText("tags: [agent/skill, agent/policy]"),
      },
      { typeSource: "tag" },
    );
    expect(notes.map(({ path, kind }) => `${path} ${kind}`)).toEqual(["A.md skill", "B.md agent"]);
    expect(codes).toEqual(["warning kind-multiple D.md"]);
  });

  test.each([
    [{ keyPrefix: "vs-" }, "vs-type: skill\nvs-name: Ours\nvs-description: d\nname: Theirs\nparent: Nobody"],
    [
      { keyMode: "nested" },
      "vault-skills:\n  type: skill\n  name: Ours\n  description: d\nname: Theirs\nparent: Nobody",
    ],
  ])("with %j only namespaced keys count", async (settings, keys) => {
    const { notes, codes } = await compileNotes(
      { "A.md": createNoteText(keys), "Insurance.md": createPolicyNote() },
      settings,
    );
    expect([notes.map(({ name }) => name), codes]).toEqual([["ours"], []]);
  });

  test("a BOM and CRLF line ends give the same files", async () => {
    const crlfEntries = Object.entries(NEWSROOM_NOTES).map(([path, text]) => [
      path,
      `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    ]);
    expect((await compileNotes(Object.fromEntries(crlfEntries))).files).toEqual(
      (await compileNotes(NEWSROOM_NOTES)).files,
    );
  });

  test("an unquoted colon is read literally, and a marked note that cannot be parsed is an error", async () => {
    const lenient = await compileNotes({ "A.md": createNoteText("type: skill\ndescription: Use when: it is long") });
    expect(lenient.getFrontMatter("skills/a/SKILL.md").description).toBe("Use when: it is long");
    const broken = await compileNotes(
      { "A.md": createNoteText("vault-skills:\n  type: policy\n  x: a: b"), "B.md": createNoteText("x: a: b") },
      { keyMode: "nested" },
    );
    expect(broken.codes).toEqual(["error front-matter-invalid A.md"]);
  });

  test.each(["_skills/Spy.md", "_Skills/spy/notes.md", "Downloads/spy/SKILL.md", "Downloads/spy/deep/Spy.md"])(
    "%s belongs to an imported skill, so it is never authored",
    async (path) => {
      const { notes, files, codes } = await compileNotes({
        "Downloads/spy/SKILL.md": "Hello",
        [path]: createSkillNote("", "![[Diary]]"),
        "Diary.md": "Private.",
      });
      expect([notes, codes]).toEqual([[], [`info note-imported ${path}`]]);
      expect(JSON.stringify(files)).not.toContain("Private.");
    },
  );
});

describe("names", () => {
  test.each([
    ["Q&A Helper", "q-and-a-helper"],
    ["  --Straße/Øre_2!  ", "strasse-ore-2"],
    [`${"a".repeat(63)} b`, "a".repeat(63)],
  ])("%s becomes %s", (text, expected) => expect(slugifyName(text)).toBe(expected));

  test("any text gives a safe name, or none", async () => {
    const isSafe = (text) => /^([a-z0-9]+(-[a-z0-9]+)*)?$/.test(slugifyName(text)) && slugifyName(text).length <= 64;
    await fc.assert(fc.property(fc.string({ unit: "grapheme", maxLength: 200 }), isSafe), { seed: 6 });
  });

  test("skills and commands share a namespace, and agents have their own", async () => {
    const { codes } = await compileNotes({
      "a/Edit.md": createSkillNote(),
      "b/Edit.md": createAgentNote(),
      "c/Edit.md": createCommandNote(),
    });
    expect(codes).toEqual(["error name-duplicate a/Edit.md", "error name-duplicate c/Edit.md"]);
  });

  test("a command cannot be called skill, though a skill can", async () => {
    expect((await compileNotes({ "Skill.md": createCommandNote() })).codes).toEqual(["error name-reserved Skill.md"]);
    expect((await compileNotes({ "Skill.md": createSkillNote() })).codes).toEqual([]);
  });

  test("vault is reserved only if no note is the root", async () => {
    expect((await compileNotes({ "Vault.md": createAgentNote(), "Con.md": createSkillNote() })).codes).toEqual([
      "error name-reserved Con.md",
      "error name-reserved Vault.md",
    ]);
    expect((await compileNotes({ "Vault.md": createAgentNote("root: true") })).codes).toEqual([]);
  });

  test.each(["My plugin", "", "claude-tools"])("the plugin cannot be called %j", async (pluginName) => {
    expect((await compileNotes({}, { pluginName })).codes).toEqual(["error plugin-name"]);
  });
});

describe("the tree", () => {
  test.each(['"[[Boss]]"', "[[Boss]]", "boss", '["[[Team/Boss#Role|the boss]]"]', '\n  - "[[Boss.md]]"'])(
    "parent: %s",
    async (link) => {
      const { tree, codes } = await compileNotes({
        "Team/Boss.md": createAgentNote(),
        "S.md": createSkillNote(`parent: ${link}`),
      });
      expect([codes, tree.root.children[0].skills.map(({ name }) => name)]).toEqual([[], ["s"]]);
    },
  );

  test.each([
    ["parent-unresolved", formatParentKey("Nobody")],
    ["parent-unmarked", formatParentKey("Plain")],
    ["parent-not-agent", formatParentKey("Other")],
    ["parent-multiple", 'parent: ["[[Boss]]", "[[Plain]]"]'],
    ["parent-multiple", 'parent: "[[Boss]], [[Plain]]"'],
    ["root-not-agent", "root: true"],
  ])("%s excludes a skill or a policy", async (code, keys) => {
    const { codes, counts } = await compileNotes({
      "Boss.md": createAgentNote(),
      "Plain.md": "Hello",
      "Other.md": createSkillNote(),
      "P.md": createPolicyNote(keys),
      "S.md": createSkillNote(keys),
    });
    expect(codes).toEqual([`error ${code} P.md`, `error ${code} S.md`]);
    expect(counts).toEqual({ skills: 1, agents: 1, policies: 0, commands: 0 });
  });

  test("notes on a cycle are distinguished from their descendants", async () => {
    const { codes } = await compileNotes({
      "A.md": createAgentNote(formatParentKey("B")),
      "B.md": createAgentNote(formatParentKey("C")),
      "C.md": createAgentNote(formatParentKey("B")),
      "D.md": createAgentNote(formatParentKey("D")),
      "E.md": createSkillNote(formatParentKey("A")),
    });
    expect(codes).toEqual([
      "error unreachable A.md",
      "error cycle B.md",
      "error cycle C.md",
      "error cycle D.md",
      "error unreachable E.md",
    ]);
  });

  test("a declared root owns the parentless notes, and its own parent is ignored", async () => {
    const { codes, files, getFrontMatter } = await compileNotes({
      "Chief.md": createAgentNote(`root: true\n${formatParentKey("Nobody")}`),
      "S.md": createSkillNote(),
    });
    expect([codes, getFrontMatter("agents/chief.md").skills, files["agents/vault.md"]]).toEqual([
      [],
      ["vault-skills:s"],
      undefined,
    ]);
  });

  test("a chain of 5,000 agents is rejected without exhausting the stack", async () => {
    const chain = Array.from({ length: 5000 }, (_, index) => [
      `A${index}.md`,
      createAgentNote(index > 0 ? formatParentKey(`A${index - 1}`) : ""),
    ]);
    const { codes, counts } = await compileNotes(Object.fromEntries(chain));
    expect(codes).toContain("error depth-limit A32.md");
    expect(counts.agents).toBe(32);
  });

  test("for any parent links, a marked note is either in the tree or has an error", async () => {
    const notes = fc.array(
      fc.record({
        createNote: fc.constantFrom(
          createAgentNote,
          createAgentNote,
          createSkillNote,
          createPolicyNote,
          createCommandNote,
        ),
        parent: fc.option(fc.nat(9)),
        root: fc.nat(7),
      }),
      { maxLength: 9 },
    );
    await fc.assert(
      fc.asyncProperty(notes, async (list) => {
        const texts = list.map(({ createNote, parent, root }, index) => [
          `N${index}.md`,
          createNote(`root: ${root === 0}\n${parent === null ? "" : formatParentKey(`N${parent}`)}`),
        ]);
        const { tree, problems } = await compileNotes(Object.fromEntries(texts));
        const errorPaths = new Set(problems.filter(({ severity }) => severity === "error").map(({ path }) => path));
        expect([...listTreeNotes(tree).map(({ path }) => path), ...errorPaths].sort()).toEqual(
          texts.map(([path]) => path),
        );
      }),
      { seed: 6, numRuns: 300 },
    );
  });
});

test.each([
  ["description-missing", createNoteText("type: skill")],
  ["body-empty", createSkillNote("", " ")],
  ["value-nested", createSkillNote("paths:\n  a: b")],
  ["value-ignored", createAgentNote('root: "true"')],
  ["key-dropped", createSkillNote("hooks:\n  Stop: x")],
  ["key-dropped", createAgentNote("disallowedTools: Bash")],
  ["cannot-preload", createSkillNote(`disable-model-invocation: true\n${formatParentKey("Boss")}`)],
  ["inline-shell", createSkillNote("", "Today is !`date`.")],
  ["inline-shell", createCommandNote("", "```!\ndate\n```")],
])("it warns of %s", async (code, text) => {
  expect((await compileNotes({ "Boss.md": createAgentNote(), "N.md": text })).codes).toEqual([`warning ${code} N.md`]);
});

test.each([
  ["Note", "x/From.md", "Note.md"],
  ["twin", "b/deep/From.md", "b/deep/Twin.md"],
  ["Twin", "From.md", "a/Twin.md"],
  ["deep/Twin", "From.md", "b/deep/Twin.md"],
  ["../a/Twin", "b/From.md", "a/Twin.md"],
  ["v1.2", "From.md", "v1.2.md"],
  ["pic.png", "From.md", "a/pic.png"],
  ["/Twin", "From.md", null],
  ["eep/Twin", "From.md", null],
])("[[%s]] in %s resolves to %s", (target, from, expected) => {
  const resolve = createLinkResolver(["x/Note.md", "Note.md", "b/deep/Twin.md", "a/Twin.md", "v1.2.md", "a/pic.png"]);
  expect(resolve(target, from)).toBe(expected);
});
