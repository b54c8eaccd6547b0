import { jest } from "@jest/globals";
import * as fc from "fast-check";
import { createNodeHost } from "../../../../scripts/node-host.ts";
import { createFileTree } from "../../../../tests/support/skills/file-tree.ts";
import {
  createTestSkill,
  resolveSkillText,
  summarizeResolution,
} from "../../../../tests/support/skills/resolve-references.ts";
import { loadSkillAtPath } from "../../../hosts/node/skill-sources.ts";
import { createMemoryDirectory } from "../../filesystem/sandboxed-directory.ts";
import { MAX_PATTERNS } from "./mention-targets.ts";
import { findMentions } from "./mentions.ts";
import { resolveReferences } from "./resolver.ts";

test("a path resolves against the referring file, then the root, each file once and for two hops", async () => {
  const files = {
    "ref/a.md": "See b.md, ref/c.md, ../d.md and SKILL.md.",
    "ref/b.md": "See ref/a.md and far.md.",
    "ref/c.md": "",
    "b.md": "",
    "d.md": "",
    "far.md": "",
  };
  expect(await resolveSkillText("See ref/a.md, ref/a.md and d.md.", files)).toMatchObject({
    sent: ["ref/a.md", "d.md", "ref/b.md (2)", "ref/c.md (2)"],
    warnings: ["too-deep far.md"],
  });
});

test("a list in braces sends only what it lists", async () => {
  const files = { "ref/a.md": "", "ref/b.md": "", "ref/c.md": "" };
  expect((await resolveSkillText("Read ref/{a,c}.md", files)).sent).toEqual(["ref/a.md", "ref/c.md"]);
});

test("a template's links are not the skill's", async () => {
  const files = { "templates/page.md": "Back to [the guide](../../docs/guide.md)" };
  expect(await resolveSkillText("Fill in templates/page.md", files)).toMatchObject({
    sent: ["templates/page.md"],
    warnings: [],
  });
});

describe("the budget", () => {
  const padText = (chars, text = "") => text.padEnd(chars);
  const files = {
    "a.md": padText(40, "See deep.md"),
    "big.md": padText(90),
    "c.md": padText(40),
    "deep.md": padText(15),
    "set/x.md": padText(3),
    "set/y.md": padText(3),
  };
  const text = "Look in set/ and read a.md, big.md, c.md.";

  test("goes to first hops, then second hops, then whole sets", async () => {
    expect(await resolveSkillText(text, files, { budget: 100 })).toEqual({
      sent: ["a.md", "c.md", "deep.md (2)"],
      warnings: ["over-budget big.md", "over-budget set/"],
      infos: ["over-budget set/x.md", "over-budget set/y.md"],
      omitted: ["over-budget big.md", "offered set/x.md", "offered set/y.md"],
    });
    expect((await resolveSkillText(text, files, { budget: 101 })).sent.slice(3)).toEqual(["set/x.md", "set/y.md"]);
  });

  test("is overridden by excluded and included paths", async () => {
    expect(
      await resolveSkillText(text, files, { budget: 40, excluded: ["a.md"], included: ["big.md", "set/y.md"] }),
    ).toMatchObject({
      sent: ["big.md", "c.md", "set/y.md"],
      omitted: ["unticked a.md", "offered set/x.md"],
    });
  });

  test("is the same for a file with a BOM and CRLF", async () => {
    expect((await resolveSkillText("a.md", { "a.md": "\uFEFFa\r\nb" }, { budget: 3 })).sent).toEqual(["a.md"]);
  });
});

test("symbolic links are followed inside the skill directory and refused outside it, including into a sibling skill", async () => {
  const root = createFileTree({
    "skills/own/SKILL.md": "See alias.md, real/a.md, out.md, door/b.md and dead.md. Also more/.",
    "skills/own/real/a.md": "A",
    "skills/own/alias.md": { link: "real/a.md" },
    "skills/own/out.md": { link: "../other/b.md" },
    "skills/own/more/hidden.md": { link: "../../other/b.md" },
    "skills/own/door": { link: "../other" },
    "skills/own/dead.md": { link: "nowhere.md" },
    "skills/other/SKILL.md": "Other",
    "skills/other/b.md": "B",
    "skills/loose.md": "See shared/c.md and other/b.md, then run `next-step`.",
    "skills/next-step.md": "Another loose skill",
    "skills/shared/c.md": "C",
  });
  const resolveSkillAt = async (path) => {
    const { skill } = (await loadSkillAtPath(createNodeHost(`${root}/home`), `${root}/skills/${path}`)).value;
    return summarizeResolution(await resolveReferences(skill, { budget: 100 }));
  };
  const own = await resolveSkillAt("own");
  expect([own.sent, own.warnings.sort()]).toEqual([
    ["real/a.md"],
    ["missing dead.md", "outside door/b.md", "outside more/hidden.md", "outside out.md"],
  ]);
  expect(await resolveSkillAt("loose.md")).toMatchObject({ sent: ["shared/c.md"], warnings: ["outside other/b.md"] });
});

test("each directory is listed once, and node_modules never, however many names are absent", async () => {
  const directory = createMemoryDirectory("f", { "a/b/c.md": "", "node_modules/x/gone-1.md": "" });
  const list = jest.fn(directory.list);
  await resolveReferences(createTestSkill("See gone-1.md, gone-2.md, a/gone.md and c.md.", { ...directory, list }), {
    budget: 10,
  });
  expect(list.mock.calls.flat().sort()).toEqual(["", "a", "a/b"]);
});

const fragment = fc.constantFrom(
  ..."[]()<>`*_\\/.@#|{}$%~!:\"' \n語\ud83d",
  "[[",
  "]]",
  "](",
  "```",
  "../",
  ".md",
  "a",
  "%E9",
  "> ",
  "- ",
);
const randomText = fc.array(fragment, { maxLength: 40 }).map((all) => all.join(""));

test("patterns past MAX_PATTERNS are reported", async () => {
  const text = Array.from({ length: MAX_PATTERNS + 9 }, (_, index) => `set${index}/*.md`).join("\n");
  expect((await resolveSkillText(text)).warnings).toEqual(["too-large SKILL.md"]);
});

test("random text neither crashes the resolver nor hides a later mention", async () => {
  await fc.assert(
    fc.asyncProperty(randomText, randomText, async (before, after) => {
      const { sent } = await resolveSkillText(`x${before}\n\nFollow BRAND.md now.\n\n${after}`, {
        // Without a first word, a file that holds only a path would be a link.
        "BRAND.md": `Brand ${after}`,
        "a/a.md": before,
      });
      expect(sent).toContain("BRAND.md");
    }),
    { seed: 7, numRuns: 1500 },
  );
});

test.each(["[", "]", "[a](", "`a``", "> ", "- ", "*a", "<a ", "\\", "a", "```\n"])(
  "a mention after 200,000 of %j is found",
  (unit) => {
    expect(findMentions(`${unit.repeat(200_000 / unit.length)} Follow BRAND.md.`).at(-1).path).toBe("BRAND.md");
  },
);
