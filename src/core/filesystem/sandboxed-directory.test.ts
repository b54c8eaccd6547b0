import * as fc from "fast-check";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createNodeHost } from "../../../scripts/node-host.ts";
import { createFileTree, writeFileTree } from "../../../tests/support/skills/file-tree.ts";
import { createDiskFileSystem } from "../../hosts/node/disk-file-system.ts";
import { createDiskSources } from "../../hosts/node/skill-sources.ts";
import { listSkills } from "../skills/catalog.ts";
import { resolveReferences } from "../skills/references/resolver.ts";
import { MAX_FILE_BYTES } from "./file-system.ts";
import { createMemoryDirectory, openSandboxedDirectory } from "./sandboxed-directory.ts";

const getResultCode = (result) => (result.ok ? "ok" : result.problem.code);
const openDiskDirectory = (path) => openSandboxedDirectory(createDiskFileSystem(createNodeHost("/")), path);

test("a sandbox reads its own Markdown files and refuses other paths with a problem code", async () => {
  const root = createFileTree({
    "skill/a.md": "A",
    "skill/sub/b.md": "B",
    "skill/key.env": "K",
    "skill/inner.md": { link: "sub/b.md" },
    "skill/disguised.md": { link: "key.env" },
    "skill/out.md": { link: "/secret.md" },
    "skill/up": { link: ".." },
    "skill/loop.md": { link: "loop.md" },
    "skill/huge.md": "x".repeat(MAX_FILE_BYTES + 1),
    "skill/utf16.md": Buffer.from("\uFEFFText", "utf16le"),
    "skill-two/c.md": "C",
    "secret.md": "S",
  });
  execFileSync("mkfifo", [`${root}/skill/pipe.md`]);
  const directory = openDiskDirectory(`${root}/skill`);
  const expected = {
    "sub/../a.md": "ok",
    "inner.md": "ok",
    "none.md": "missing",
    "key.env": "not-markdown",
    "disguised.md": "not-markdown",
    "out.md": "outside",
    "up/secret.md": "outside",
    "up/skill-two/c.md": "outside",
    "../secret.md": "outside",
    "..\\secret.md": "outside",
    [`${root}/secret.md`]: "outside",
    "loop.md": "unreadable",
    "pipe.md": "unreadable",
    "utf16.md": "unreadable",
    "huge.md": "too-large",
  };
  for (const [path, code] of Object.entries(expected))
    expect([path, getResultCode(await directory.read(path))]).toEqual([path, code]);
  expect(getResultCode(await directory.list("up"))).toBe("outside");
});

test("a root that becomes a symbolic link after opening is refused", async () => {
  const root = createFileTree({ "skill/a.md": "A", "private/a.md": "S" });
  const directory = openDiskDirectory(`${root}/skill`);
  fs.rmSync(`${root}/skill`, { recursive: true });
  writeFileTree(root, { skill: { link: "private" } });
  expect(getResultCode(await directory.read("a.md"))).toBe("outside");
});

test("an in-memory directory is sandboxed too", async () => {
  const directory = createMemoryDirectory("here", { "a/b.md": "B", "c.md": "C" });
  expect((await directory.list("")).value.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    "a directory",
    "c.md file",
  ]);
  expect(getResultCode(await directory.read("constructor"))).toBe("missing");
  expect(getResultCode(await directory.read("../c.md"))).toBe("outside");
});

test("no tree of links and symlinks makes a skill read outside its directory", async () => {
  const part = fc.constantFrom("..", "..", ".", "sub", "door", "own", "own-two", "skills", "private");
  const name = fc.constantFrom("a.md", "b.md", "secret.md", "SECRET.MD", "gate.md", "SKILL.md", "*.md", "");
  const path = fc
    .tuple(fc.array(part, { maxLength: 3 }), name)
    .map(([parts, last]) => [...parts, last].join("/") || ".");
  const prefix = fc.constantFrom(
    "",
    "",
    "./",
    "${CLAUDE_SKILL_DIR}/",
    "~/.claude/skills/own/",
    "ROOT/skills/own/",
    "ROOT/",
  );
  const form = fc.constantFrom("See %.", "[x](%)", "[[%]]", "`%`", "@%", "[x]: <%>");
  const text = fc
    .array(fc.tuple(form, prefix, path), { minLength: 3, maxLength: 12 })
    .map((all) => all.map(([shape, start, rest]) => shape.replace("%", () => start + rest)).join("\n\n"));
  const target = fc.oneof(
    path,
    fc.constantFrom("/private", "/private/secret.md", "/skills/own-two", "/skills/own-two/b.md", "/skills"),
  );
  const linkPaths = ["own/door", "own/gate.md", "own/sub/door", "own/sub/gate.md", "door", "gate.md"];
  const counts = { sent: 0, refused: 0 };

  await fc.assert(
    fc.asyncProperty(
      fc.tuple(text, text, text),
      fc.tuple(...linkPaths.map(() => target)),
      async ([main, a, b], targets) => {
        const root = createFileTree({
          "private/secret.md": "LEAK",
          "secret.md": "LEAK",
          "skills/own-two/SKILL.md": "Neighbour",
          "skills/own-two/b.md": "Neighbour",
          "skills/own-two/secret.md": "Neighbour",
        });
        const substituteRoot = (each) => each.replaceAll("ROOT", root);
        writeFileTree(root, {
          "skills/own/SKILL.md": substituteRoot(main),
          "skills/own/a.md": substituteRoot(a),
          "skills/own/sub/b.md": substituteRoot(b),
          "skills/loose.md": substituteRoot(main),
          "skills/sub/b.md": substituteRoot(b),
          ...Object.fromEntries(linkPaths.map((linkPath, index) => [`skills/${linkPath}`, { link: targets[index] }])),
        });
        // Records the actual disk reads, independently of what the resolver reports.
        let readPaths = [];
        const readFile = (file, options) => (
          readPaths.push(fs.realpathSync(file)),
          fs.promises.readFile(file, options)
        );
        const node = { ...createNodeHost(`${root}/home`), fs: { ...fs.promises, readFile } };
        const { skills } = await listSkills(await createDiskSources(node, { only: [`${root}/skills`] }));
        const allowedPatterns = { "own/SKILL.md": /^\/skills\/own\//, "loose.md": /^\/skills\/(?!own)/ };
        for (const [file, allowedPattern] of Object.entries(allowedPatterns)) {
          readPaths = [];
          const skill = skills.find(({ realPath }) => realPath === `${root}/skills/${file}`);
          const { references, problems } = await resolveReferences(skill, { budget: Infinity });
          expect(readPaths.filter((each) => !allowedPattern.test(each.slice(root.length)))).toEqual([]);
          expect(references.filter((each) => /LEAK|Neighbour/.test(each.text))).toEqual([]);
          counts.sent += references.length;
          counts.refused += problems.filter(({ code }) => code === "outside").length;
        }
      },
    ),
    { seed: 2027, numRuns: 150 },
  );
  expect(Math.min(counts.sent, counts.refused)).toBeGreaterThan(50);
});
