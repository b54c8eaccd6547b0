import { compileNotes } from "../../../../tests/support/authoring/compile.ts";
import { createSkillNote } from "../../../../tests/support/authoring/sample-vault.ts";

const GUIDE = `---
secret: 1
---
Intro. ^intro

# One: a start

First.

\`\`\`
# Not a heading
\`\`\`

## Inner

Inside.

Two
===

- apples ^fruit
- nails

| a |
| - |
| b |

^table
`;

async function expandBody(body, notes = {}) {
  const { notes: authoredNotes, codes } = await compileNotes({
    "S.md": createSkillNote("", body),
    "Guide.md": GUIDE,
    "pic.png": "",
    ...notes,
  });
  return {
    text: authoredNotes[0].body.replace(/<!-- (begin|end) .*? -->/g, "").trim(),
    embedded: authoredNotes[0].embedded,
    codes,
  };
}

test.each([
  ["Guide#one a start", "# One: a start\n\nFirst.\n\n```\n# Not a heading\n```\n\n## Inner\n\nInside."],
  ["Guide#One#Inner|alias", null],
  ["Guide#One a start#Inner|alias", "## Inner\n\nInside."],
  ["Guide#Not a heading", null],
  ["Guide#^intro", "Intro."],
  ["Guide#^fruit", "- apples"],
  ["Guide#^table", "| a |\n| - |\n| b |"],
  ["Guide#^none", null],
])("![[%s]]", async (link, text) => {
  expect(await expandBody(`![[${link}]]`)).toEqual(
    text
      ? { text, embedded: ["Guide.md"], codes: [] }
      : { text: `![[${link}]]`, embedded: [], codes: ["warning embed-section S.md"] },
  );
});

test("a whole note is embedded without its front matter", async () => {
  expect((await expandBody("![[Guide]]")).text).toBe(GUIDE.slice(GUIDE.indexOf("Intro")).trim());
});

test.each([
  "`![[Guide]]`",
  "~~~\n![[Guide]]\n~~~",
  "x\n\n    ![[Guide]]",
  "\\![[Guide]]",
  "<!-- ![[Guide]] -->",
  "![[pic.png]]",
  "[[Guide]]",
])("%j is not expanded", async (body) =>
  expect(await expandBody(body)).toEqual({ text: body, embedded: [], codes: [] }),
);

test("a note may embed its own section, and the same note twice", async () => {
  const { text, codes } = await expandBody("![[#End]] ![[A]] ![[A]]\n\n# End\n\nBye $& $1", { "A.md": "Hi" });
  expect([text.match(/Hi|Bye \$& \$1/g), codes]).toEqual([["Bye $& $1", "Hi", "Hi", "Bye $& $1"], []]);
});

test("a missing note and a cycle are reported", async () => {
  expect((await expandBody("![[Gone]] ![[A]]", { "A.md": "![[S]]" })).codes).toEqual([
    "warning embed-missing S.md",
    "warning embed-cycle S.md",
  ]);
});

test("five levels are inlined, and the sixth is not", async () => {
  const chain = Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((index) => [`N${index}.md`, `level ${index} ![[N${index + 1}]]`]),
  );
  const { text, embedded, codes } = await expandBody("![[N1]]", chain);
  expect([text.includes("level 5 ![[N6]]"), embedded.length, codes]).toEqual([
    true,
    5,
    ["warning embed-too-deep S.md"],
  ]);
});

test("exponential expansion is rejected", async () => {
  const multiplyingNotes = Object.fromEntries(
    [1, 2, 3, 4].map((index) => [`N${index}.md`, `![[N${index + 1}]] `.repeat(50)]),
  );
  expect((await expandBody("![[N1]]", { ...multiplyingNotes, "N5.md": "x" })).codes).toEqual([
    "error embed-too-large S.md",
  ]);
});

test("an imported skill's file can be embedded, but its own embeds are not expanded", async () => {
  const { text, codes } = await expandBody("![[rules]]", { "_skills/x/rules.md": "Rule. ![[Guide]]" });
  expect([text, codes]).toEqual(["Rule. ![[Guide]]", ["warning embed-imported S.md"]]);
});

test.each([
  ["A %%private%% word.", "A  word."],
  ["A.\n%%\n# Draft\n![[Guide]]\n%%\nB.", "A.\n\nB."],
])("the comment in %j is removed and reported", async (body, text) => {
  expect(await expandBody(body)).toEqual({ text, embedded: [], codes: ["info comments-left-out S.md"] });
});

test.each(["Write `%%so%%`.", "```mermaid\n%% a\n%% b\n```", "It is 100%% sure."])(
  "%j has no comment",
  async (text) => {
    expect(await expandBody(text)).toEqual({ text, embedded: [], codes: [] });
  },
);

test("a heading in a comment does not end an embedded section, which would expose half of the comment", async () => {
  const { text } = await expandBody("![[Style#A]]", {
    "Style.md": "# A\nOne.\n%%\nprivate\n# Old\n%%\nTwo.\n# B\nNo.",
  });
  expect(text).toBe("# A\nOne.\n\nTwo.");
});

test.each([
  ["![](Maison%20%C3%A9t%C3%A9.md#Two%20words)", "## Two words\nIn."],
  ["![alias](<Maison été.md#Two words>)", "## Two words\nIn."],
  ["![](https://example.com/Guide.md) ![](pic.png)", "![](https://example.com/Guide.md) ![](pic.png)"],
])("an embed may be a Markdown link: %s", async (body, text) => {
  expect(await expandBody(body, { "Maison été.md": "Out.\n## Two words\nIn." })).toMatchObject({ text, codes: [] });
});
