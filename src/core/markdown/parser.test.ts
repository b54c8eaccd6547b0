import { findSpans, narrowNote, parseInNote, parseMarkdown, removeComments } from "./parser.ts";

const listBlocks = (text) =>
  parseMarkdown(text).blocks.map(({ kind, from, to, containers }) =>
    [...containers.map((container) => container.kind), `${kind}: ${text.slice(from, to)}`].join(" > "),
  );
const listSpans = (text) =>
  findSpans(parseMarkdown(text)).map(({ kind, from, to }) => `${kind}: ${text.slice(from, to)}`);

describe.each(["\n", "\r\n"])("with the line ending %j", (lineEnding) => {
  const convert = (text) => text.replaceAll("\n", lineEnding);

  test.each([
    ["Do it. %% SECRET don`t tell %% Use `x` here.", "Do it.  Use `x` here."],
    ["A %% SECRET in C:\\Users\\%% b", "A  b"],
    ["<!-- todo --> %% SECRET %%", "<!-- todo --> "],
    ["<!-- a %% SECRET %% b -->", "<!-- a  b -->"],
    ["<div>\n%% SECRET %%\n</div>", "<div>\n\n</div>"],
    ["---\ndescription: Does a thing %%SECRET%%\n---\nBody", "---\ndescription: Does a thing \n---\nBody"],
    ["---\na: >\n  b %%SECRET\n  SECRET%% c\n---\n", "---\na: >\n  b  c\n---\n"],
    ["---\na: 5%%\n---\n%%SECRET%% b", "---\na: 5%%\n---\n b"],
    ["%%\nIdea\n\n\tmore %%\n\nKEEP this rule.", "\n\nKEEP this rule."],
    ["%%\n```\n%%\nA %%SECRET%% b", "\nA  b"],
    ["A %% SECRET\n```\nSECRET %% b %% SECRET\n\n# SECRET %% c", "A  b  c"],
    ["- a %% SECRET\n- SECRET\n\n> SECRET %% b", "- a  b"],
    ["# A %%SECRET%%\n| a | %%SECRET | b%% |\n|---|---|", "# A \n| a |  |\n|---|---|"],
    ["It is 100%% sure.\n\n%%\nSECRET\n%%\nB", "It is 100%% sure.\n\n\nB"],
    ["Use %% here.\n\nA\n\n%%\nSECRET\n%%\n\nB", "Use %% here.\n\nA\n\n\n\nB"],
    ["In 2024%% SECRET\n\nSECRET %% b", "In 2024 b"],
    ["Use %% for modulo.\n\nA %% SECRET %% b", "Use %% for modulo.\n\nA  b"],
    ["Don`t\n%% SECRET %%\nuse `x`", "Don`t\n\nuse `x`"],
    ["From $a %% SECRET$ SECRET %% b", "From $a  b"],
    ["It is $$ a %% SECRET $$ SECRET %% b", "It is $$ a  b"],
    ["$$\na %% remark\n$$\n\n%% SECRET %%", "$$\na %% remark\n$$\n\n"],
    ["\t- a %%SECRET%%\n\n\t\tb %%SECRET%%", "\t- a \n\n\t\tb "],
    ["    graph\n    %% a\n\nB %%SECRET%%", "    graph\n    %% a\n\nB "],
    ["[a %%SECRET%%](b) [[c%%SECRET%%]] https://d.example/%%SECRET%%", "[a ](b) [[c]] https://d.example/"],
    ["A.\n%%\nSECRET\n\nSECRET", "A.\n"],
    ["\uFEFF%% SECRET\n\nSECRET", "\uFEFF"],
    ["> %% SECRET\n\nA", "> \n\nA"],
    ["A %%%% b %%%SECRET%% c", "A  b  c"],
  ])("removeComments removes the comments of %j", (text, expected) => {
    expect(removeComments(convert(text))).toBe(convert(expected));
  });

  test.each([
    "Write `%%so%%` or ``a ` %%so%%``.",
    "<example>\n```mermaid\n%% line\n```\n</example>\n\nKEEP",
    "<example>\n    ```mermaid\n    %% a\n    %% b\n    ```\n</example>\n\nKEEP",
    "> - ~~~\n>   %% a\n>   %% b\n>   ~~~",
    "It is 100%% sure.\n\nOr 50%% sure.",
    "A \\%% b \\%% c",
  ])("removeComments keeps %j", (text) => {
    expect(removeComments(convert(text))).toBe(convert(text));
  });

  test.each([
    [
      "---\na: 1\n---\n# A\nb\nc\n\n***",
      ["front-matter: ---\na: 1\n---", "heading: # A", "paragraph: b\nc", "rule: ***"],
    ],
    ["> - a\n>   1. b", ["quote > list > item > paragraph: a", "quote > list > item > list > item > paragraph: b"]],
    ["$$\na\n\n- b\n$$\n\nc", ["maths: $$\na\n\n- b\n$$", "paragraph: c"]],
    ["%%\na\n---\n# b\n%%\n# c", ["comment: %%\na\n---\n# b\n%%", "heading: # c"]],
    ["a\n| b |\n|---| \n| c |\n---", ["paragraph: a", "table: | b |\n|---| \n| c |", "rule: ---"]],
    ["a\n\n    # b", ["paragraph: a", "paragraph: # b"]],
    ["```js\na\n\nb\n```\nc", ["code: ```js\na\n\nb\n```", "paragraph: c"]],
  ])("parseMarkdown finds the blocks of %j", (text, expected) => {
    expect(listBlocks(convert(text))).toEqual(expected.map(convert));
  });

  test.each([
    ["## A b ##", "A b"],
    ["A b\n===", "A b"],
    ["```js\na\nb\n```", "a\nb"],
    ["```\n```", ""],
    ["```\na", "a"],
  ])("the content of the block %j is %j", (source, expected) => {
    const text = convert(source);
    const { from, to } = parseMarkdown(text).blocks[0].content;
    expect(text.slice(from, to)).toBe(convert(expected));
  });

  test.each([
    ["*a **b** c* ~~d~~ ==e==", ["emphasis: *a **b** c*", "strong: **b**", "strikethrough: ~~d~~", "highlight: ==e=="]],
    ["a == b and c == d, snake_case_name, 2 * 3 * 4, $5 and $6", []],
    ["**注意：**这里", ["strong: **注意：**"]],
    ["`*a*` $b_1$ <% c %>", ["code: `*a*`", "maths: $b_1$", "template: <% c %>"]],
    ["[[a#b|c]] ![[d]] \\[[e]]", ["wikilink: [[a#b|c]]", "embed: ![[d]]", "escape: \\["]],
    ['[![a](b)](c_(d) "e") [f][g]', ['link: [![a](b)](c_(d) "e")', "image: ![a](b)", "reference-link: [f][g]"]],
    ["*a [b*](c)", ["link: [b*](c)"]],
    ["See https://a.example/b_c_. <x@y.example>", ["url: https://a.example/b_c", "url: <x@y.example>"]],
    ["a[^1] ^[b]\n\n[^1]: c", ["footnote: [^1]", "inline-footnote: ^[b]", "footnote-definition: [^1]:"]],
    ["- [x] a #b #1 due:: c ^d\n\n[x] e", ["task: [x]", "tag: #b", "field: due::", "block-id: ^d"]],
    ["> [!tip]- a  \n> b<br>", ["callout: [!tip]-", "hard-break:   ", "html: <br>"]],
    ["| *a | b* |\n|-|-|\n| **c** | |", ["strong: **c**"]],
  ])("findSpans finds the spans of %j", (text, expected) => {
    expect(listSpans(convert(text))).toEqual(expected);
  });
});

test.each([
  ["[[a#b|c]]", "a#b", "c"],
  ["[[a\\|c]]", "a", "c"],
  ["[a](<b c.md>)", "b c.md", "a"],
  ["[a]: b.md", "b.md", "a"],
])("the link %s has the target %s and the text %s", (text, expectedTarget, expectedText) => {
  const [{ target, content }] = findSpans(parseMarkdown(text));
  expect([target, text.slice(content.from, content.to)]).toEqual([expectedTarget, expectedText]);
});

test("a table has its empty cells, and an escaped pipe stays in its cell", () => {
  const text = "> a | b\n> --|:-:\n> | | c \\| d |";
  const { rows } = parseMarkdown(text).blocks[0].table;
  expect(rows.map((row) => row.cells.map(({ from, to }) => text.slice(from, to)))).toEqual([
    ["a", "b"],
    ["", "c \\| d"],
  ]);
});

test("a passage that starts inside inline code is parsed with the rest of that code", () => {
  const { document, range } = parseInNote({ noteBefore: "Open `my-", text: "site` with `--now`.", noteAfter: "" });
  expect(findSpans(document, range).map(({ from, to }) => document.text.slice(from, to))).toEqual([
    "`my-site`",
    "`--now`",
  ]);
});

test("narrowNote keeps the passage's list and one block on each side", () => {
  expect(narrowNote({ noteBefore: "a\n\n---\n- b\n- ", text: "c", noteAfter: "\n- d\n\n---\n\ne" })).toEqual({
    noteBefore: "\n---\n- b\n- ",
    text: "c",
    noteAfter: "\n- d\n\n---",
  });
});

test("a comment can cross the second horizontal rule of a body that starts with one", () => {
  expect(removeComments("---\na %% SECRET\n---\nSECRET %% b", { isBody: true })).toBe("---\na  b");
});
