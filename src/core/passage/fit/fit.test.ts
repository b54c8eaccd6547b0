import * as fc from "fast-check";
import { applyChanges } from "../../diff/changes.ts";
import { cleanReply } from "../../generation/response/clean.ts";
import { readFrontMatter } from "../../markdown/front-matter.ts";
import { selectPassage } from "../passage.ts";
import { fitReply } from "./fit.ts";
import { fitSentenceFragment } from "./fragment.ts";
import { createInsertBelowChange } from "./insert-below.ts";
import { createReplacement } from "./replacement.ts";

/** A note with its selection between ⟦ and ⟧, or its cursor at ‸. */
function parseSelection(marked) {
  const doc = marked.replace(/[⟦⟧‸]/g, "");
  const anchor = marked.search(/[⟦‸]/);
  return { doc, ...selectPassage(doc, anchor, marked.includes("‸") ? anchor : marked.indexOf("⟧") - 1) };
}

const cleanAndFitReply = (passage, reply) =>
  fitReply(passage, fitSentenceFragment(passage, cleanReply(passage, reply).text));

function replaceSelection(marked, reply) {
  const { doc, passage } = parseSelection(marked);
  return applyChanges(doc, [createReplacement(passage, cleanAndFitReply(passage, reply))]);
}

describe("the passage under the cursor", () => {
  test.each([
    ["One.\n\nTwo a‸\ntwo b.\n\nThree.", "Two a\ntwo b."],
    ["One.\n\n‸Two.", "Two."],
    ["One.\n‸\nTwo.", ""],
    ["‸", ""],
    ["# Ti‸tle\nText.", "Title"],
    ["Ti‸tle\n=====\nText.", "Title"],
    ["# Title\nTe‸xt.\n- item", "Text."],
    ["Some te‸xt. ^ab-12\n\nMore.", "Some text."],
    ["Some te‸xt.\n^ab-12", "Some text."],
    ["> Some te‸xt.\n> ^ab-12", "Some text."],
    ["Two to the x^‸2", "Two to the x^2"],
    ["- a\n‸- [ ] b ^id\n\t- c", "b"],
    ["- a\n\t- c‸\n\t  more", "c\n\t  more"],
    ["- a\n- ‸", ""],
    ["> [!note] Ti‸tle\n> Body.", "Title"],
    ["> [!note] Title\n> Bo‸dy\n> goes on.", "Body\n> goes on."],
    ["> [!no‸te]\n> Body.", "Body."],
    ["> [!note]\n> - a\n> - b‸", "b"],
    ["> a\n>‸\n> b", ""],
    ["| a | b |\n|---|---|\n| c | d‸ \\| e |", "d \\| e"],
    ["| a | b |\n|---|---|\n‸| c | d |", "c"],
    ["```js\nlet a;\n‸\nlet b;\n```", "let a;\n\nlet b;"],
    ["$$\na\n\n‸b\n$$", "a\n\nb"],
    ["---\ntitle: My no‸te\n---\nText.", "My note"],
    ["---\ntitle: My note\n---\nTe‸xt.", "Text."],
  ])("%j", (marked, text) => expect(parseSelection(marked).passage.text).toBe(text));

  test("a backward selection gives the same passage", () => {
    expect(selectPassage("> One two three.", 9, 6)).toEqual(selectPassage("> One two three.", 6, 9));
  });
});

describe("fitting", () => {
  const TABLE = "| a | b |\n|---|---|\n";
  test.each([
    ["outer spaces", "One⟦ is wordy. ⟧Two.", "is short.\n", "One is short. Two."],
    ["outer blank lines", "⟦\n\nOld.\n\n⟧Next.", "New.", "\n\nNew.\n\nNext."],
    ["a hard break", "⟦Old.  \n⟧Next.", "New.", "New.  \nNext."],
    ["replacement patterns", "⟦Old.⟧", "$& $1 $ARGUMENTS", "$& $1 $ARGUMENTS"],
    ["a child item", "- a\n⟦    - child item\n⟧- b", "- kid", "- a\n    - kid\n- b"],
    ["a child item that lost its marker", "- a\n⟦\t- child\n⟧- b", "kid", "- a\n\t- kid\n- b"],
    ["a child split in two", "- a\n⟦\t- x and y⟧", "- x\n- y", "- a\n\t- x\n\t- y"],
    ["children with their margin", "- a\n⟦    - x\n    - y⟧", "    - p\n    - q", "- a\n    - p\n    - q"],
    ["children without it", "- a\n⟦    - x\n    - y⟧", "- p\n- q", "- a\n    - p\n    - q"],
    ["children with a trimmed first line", "- a\n⟦    - x\n    - y⟧", "- p\n    - q", "- a\n    - p\n    - q"],
    ["nested children, moved left", "- a\n⟦\t- x\n\t\t- y⟧", "- p\n\t- q", "- a\n\t- p\n\t\t- q"],
    ["nested children, first line trimmed", "- a\n⟦\t- x\n\t\t- y⟧", "- p\n\t\t- q", "- a\n\t- p\n\t\t- q"],
    ["from a child to a parent", "- a\n⟦\t- x\n- y⟧", "- p\n- q", "- a\n\t- p\n- q"],
    ["from after the indentation", "- a\n\t⟦- x\n\t- y⟧", "- p\n- q", "- a\n\t- p\n\t- q"],
    ["an item's text, two paragraphs", "1. o‸ld\n2. b", "One.\n\nTwo.", "1. One.\n\n   Two.\n2. b"],
    ["a whole item, two paragraphs", "⟦- old⟧\n- b", "- One.\n\nTwo.", "- One.\n\n  Two.\n- b"],
    ["an item's text, marker repeated", "- a\n\t- o‸ld", "- x\n- y", "- a\n\t- x\n\t- y"],
    ["a task's text, box repeated", "- [x] o‸ld", "- [ ] new", "- [x] new"],
    ["a quote, two paragraphs", "> o‸ld\n> text", "One.\n\nTwo.", "> One.\n>\n> Two."],
    ["whole quote lines", "⟦> old\n> text\n⟧> more", "One.\n\nTwo.", "> One.\n>\n> Two.\n> more"],
    ["quote marks repeated", "> ⟦old⟧", "> One.\n>\n> Two.", "> One.\n>\n> Two."],
    ["quote marks on some lines", "⟦> old⟧", "> One.\n\nTwo.", "> One.\n>\n> Two."],
    ["a nested quote", "> > a ⟦b⟧", "One.\n\nTwo.", "> > a One.\n> >\n> > Two."],
    ["up to the next line's mark", "> ⟦a\n> ⟧b", "c", "> c\n> b"],
    ["from the end of a line", "> a⟦\n> b⟧", "c\nd", "> a\n> c\n> d"],
    ["a list in a callout", "> [!tip]\n> - a\n⟦>   - b⟧", "- x\n- y", "> [!tip]\n> - a\n>   - x\n>   - y"],
    ["an item's text in a callout", "> [!tip]\n> - ‸a", "One.\n\nTwo.", "> [!tip]\n> - One.\n>\n>   Two."],
    ["a quote in a list", "- > ‸a", "One.\n\nTwo.", "- > One.\n  >\n  > Two."],
    ["a callout's title", "> [!tip] ‸a\n> b", "One\n\ntwo", "> [!tip] One two\n> b"],
    ["a note that only starts with a quote", "⟦> a\n\nb\n⟧", "Short.", "Short.\n"],
    ["the end of a tag in a quote", "> <kbd⟦>old</kbd> one⟧", ">new</kbd> one", "> <kbd>new</kbd> one"],
    ["a heading's text", "## O‸ld\nText.", "# New\n\ntitle", "## New title\nText."],
    ["a heading that lost its marker", "⟦## Old⟧\nText.", "New", "## New\nText."],
    ["inside emphasis", "A **⟦b⟧** c", "x\n\ny", "A **x y** c"],
    ["a block id after the paragraph", "O‸ld. ^id\n\nNext.", "New.", "New. ^id\n\nNext."],
    ["a block id after new code", "O‸ld. ^id", "Run:\n```sh\nls\n```", "Run:\n```sh\nls\n```\n\n ^id"],
    ["a list in mid-sentence", "Buy ⟦a and b⟧ today.", "- a\n- b", "Buy \n\n- a\n- b\n\n today."],
    ["code left open", "⟦Old.⟧\n\nNext.", "Run:\n```sh\nls", "Run:\n```sh\nls\n```\n\nNext."],
    ["a cell", `${TABLE}| ⟦c⟧ | d |`, "x | y\n\nz", `${TABLE}| x \\| y<br>z | d |`],
    ["a cell with a link", `${TABLE}| ‸c | d |`, "[[a|b]] [[c\\|d]]", `${TABLE}| [[a\\|b]] [[c\\|d]] | d |`],
    ["a cell that ends in a backslash", `${TABLE}|⟦c⟧|d|`, "C:\\", `${TABLE}|C:\\\\|d|`],
    ["two cells", `${TABLE}| ⟦c | d⟧ |`, "x | y | z", `${TABLE}| x | y \\| z |`],
    ["a row", `${TABLE}⟦| c | d |\n⟧| e | f |`, "| x | y |\n\n| z | w |", `${TABLE}| x | y |\n| z | w |\n| e | f |`],
    ["a row that came back as prose", `${TABLE}⟦| c | d |⟧\n| e | f |`, "x\ny", `${TABLE}| x |\n| y |\n| e | f |`],
    ["a whole table", `⟦${TABLE}| c | d |⟧`, "One.\n\nTwo.", "One.\n\nTwo."],
    [
      "code, fenced again",
      "```py\nif a:\n⟦    b()⟧\n```",
      "```py\nc()\nd()\n```",
      "```py\nif a:\n    c()\n    d()\n```",
    ],
    ["code with a stray fence", "```\n‸a\n```", "b\n```\nc", "```\nb\n    ```\nc\n```"],
    ["code that looks like a quote", "```\n⟦>>> a⟧\n```", ">>> b\n3", "```\n>>> b\n3\n```"],
    ["code in a callout", "> ```\n> ‸a\n> ```", "b\n\nc", "> ```\n> b\n>\n> c\n> ```"],
    ["maths, with its dollars again", "$$\n‸a\n$$", "$$\nb\n$$", "$$\nb\n$$"],
    ["a fragment that came back as a sentence", "One ⟦is wordy⟧ and two.", "Is short.", "One is short and two."],
    ["a fragment that now starts with a name", "We saw ⟦him⟧. Two.", "Omar.", "We saw Omar. Two."],
    ["emphasis repeated", "A **⟦very bold⟧** b", "**bold**", "A **bold** b"],
    ["dollars repeated", "Let $⟦a+b⟧$ be", "$a+c$", "Let $a+c$ be"],
    ["maths in brackets", "$$\n‸a\n$$", "\\[b\\]", "$$\nb\n$$"],
    ["items counted from 1 again", "1. a\n⟦2. b\n3. c⟧\n4. d", "1. x\n2. y", "1. a\n2. x\n3. y\n4. d"],
    ["a footnote, two paragraphs", "[^1]: o‸ld", "One.\n\nTwo.", "[^1]: One.\n\n    Two."],
    ["an indented reply", "⟦Old.⟧", "<result>\n  One.\n\n  Two.\n</result>", "One.\n\nTwo."],
    ["a whole note, its properties left out", "⟦---\na: 1\n---\nOld.⟧", "New.", "---\na: 1\n---\nNew."],
    ["a row under a header of the model's", `${TABLE}⟦| c | d |⟧`, `${TABLE}| x | y |`, `${TABLE}| x | y |`],
    ["a link in a whole table", `⟦${TABLE}| c | d |⟧`, `${TABLE}| [[x|y]] | d |`, `${TABLE}| [[x\\|y]] | d |`],
    ["an empty line", "One.\n\n‸\n\nTwo.", "New.", "One.\n\nNew.\n\nTwo."],
    ["an empty line under a table", `${TABLE}‸`, "New.", `${TABLE}\nNew.`],
    ["an empty line over a rule", "‸\n---", "New.", "New.\n\n---"],
    ["an empty quote line", "> a\n> ‸", "b\n\nc", "> a\n> b\n>\n> c"],
    ["several properties", "---\n⟦a: 1\nb: 2⟧\n---\nText", "a: 1\n---\nb: 3", "---\na: 1\n# ---\nb: 3\n---\nText"],
  ])("%s", (_, marked, reply, expected) => expect(replaceSelection(marked, reply)).toBe(expected));

  test.each(["title: ⟦Old⟧", 'title: "⟦Old⟧"', "title: '⟦Old⟧'", "title: ⟦Old⟧ one", "title:\n  - ⟦Old⟧"])(
    "front matter still parses and holds the text: %j",
    (property) => {
      const text = `[New]: it's "good" #1`;
      const { data, problems } = readFrontMatter(
        replaceSelection(`---\n${property}\nkept: 1\n---\n`, `${text}\nreally`),
      );
      expect(problems).toEqual([]);
      expect(data.kept).toBe(1);
      expect(String(data.title)).toContain(`${text} really`);
    },
  );
});

const LINES = [
  ...["", "", "Plain word here.", "# Head word", "- word", "\t- word", "    - [ ] word ^id", "1. word", "  word"],
  ...[
    "> word",
    ">",
    "> [!note] word",
    "> - word",
    ">   - word",
    "> > word",
    ">word",
    "```",
    "```js",
    "$$",
    "%%",
    "---",
  ],
  ...[
    "| word | b |\n|---|---|\n| c | word |",
    "key: word",
    '"A word."',
    "<think>word</think>",
    "<result>",
    "</passage>",
  ],
  ...["Here is the revised text:", "Changes made:", "Final version:", "\\(word\\) $a$", "**word** `x` [[y|z]]  "],
];
const selectionArbitrary = fc
  .tuple(fc.array(fc.constantFrom(...LINES), { maxLength: 8 }), fc.nat(), fc.nat(), fc.boolean())
  .map(([lines, a, b, cursor]) => {
    const doc = lines.join("\n");
    const anchor = a % (doc.length + 1);
    return { doc, ...selectPassage(doc, anchor, cursor ? anchor : b % (doc.length + 1)) };
  });

test("an echoed passage is unchanged by cleaning and fitting", async () => {
  const property = fc.property(selectionArbitrary, ({ doc, from, to, passage }) => {
    expect(passage.text).toBe(doc.slice(from, to));
    const tag = passage.text.includes("<result>") ? "result-2" : "result";
    for (const reply of [passage.text, passage.text.trim(), `<${tag}>\n${passage.text}\n</${tag}>`]) {
      expect(cleanAndFitReply(passage, reply)).toBe(passage.text);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 2000 });
});

test("a reply that changes one word is unchanged by cleaning and fitting", async () => {
  const property = fc.property(selectionArbitrary, ({ passage }) => {
    const reply = passage.text.replace("word", "term");
    expect(cleanAndFitReply(passage, reply)).toBe(reply);
  });
  await fc.assert(property, { seed: 5, numRuns: 3000 });
});

describe("insert below", () => {
  test.each([
    ["mid-sentence", "One ⟦two⟧ three.\nFour.\n\nNext.", "One two three.\nFour.\n\nA.\n\nB.\n\nNext."],
    ["after a trailing newline", "⟦One.\n\n⟧Next.", "One.\n\nA.\n\nB.\n\nNext."],
    ["at the end", "⟦One.⟧", "One.\n\nA.\n\nB."],
    ["before the last line end", "⟦One.⟧\n", "One.\n\nA.\n\nB.\n"],
    ["a heading with text under it", "⟦# One⟧\nText.", "# One\n\nA.\n\nB.\n\nText."],
    ["a callout", "> [!tip]\n> ⟦a⟧\n>\n> b\n\nNext.", "> [!tip]\n> a\n>\n> b\n\nA.\n\nB.\n\nNext."],
    ["a list", "- a\n\t- ⟦b⟧\n\n- c\n# Next", "- a\n\t- b\n\n- c\n\nA.\n\nB.\n\n# Next"],
    ["a table", "| ⟦a⟧ |\n|---|\n| b |\n\nNext.", "| a |\n|---|\n| b |\n\nA.\nB.\n\nNext."],
    ["code", "```\n⟦a⟧\n\nb\n```\nNext.", "```\na\n\nb\n```\n\nA.\n\nB.\n\nNext."],
    ["code that is never closed", "```\n⟦a⟧", "```\na\n```\n\nA.\n\nB."],
    ["maths", "$$\n⟦a⟧\n\nb\n$$", "$$\na\n\nb\n$$\n\nA.\n\nB."],
    ["a block with its id below", "> ⟦a⟧ b\n\n^id\n\nNext.", "> a b\n\n^id\n\nA.\n\nB.\n\nNext."],
    ["front matter", "---\na: ⟦b⟧\n---\nText.", "---\na: b\n---\n\nA. B.\n\nText."],
    ["an empty note", "‸", "A.\n\nB."],
  ])("%s", (_, marked, expected) => {
    const { doc, from, to, passage } = parseSelection(marked);
    expect(applyChanges(doc, [createInsertBelowChange(doc, from, to, fitReply(passage, "A.\n\nB."))])).toBe(expected);
  });

  test.each([
    ["- [ ] a‸ and b", "- [ ] a\n- [ ] b"],
    ["> - x\n> \t- a‸ and b", "- a\n- b"],
    ["---\ntitle: ‸a\n---", "A: b"],
  ])("from %j, the reply is inserted verbatim", (marked, reply) => {
    const { doc, from, to, passage } = parseSelection(marked);
    expect(createInsertBelowChange(doc, from, to, fitReply(passage, reply)).insert).toBe(`\n\n${reply}`);
  });

  test("only inserts text, at the end of a line", async () => {
    const property = fc.property(selectionArbitrary, ({ doc, from, to, passage }) => {
      const change = createInsertBelowChange(doc, from, to, fitReply(passage, "Fresh"));
      expect(change.to).toBe(change.from);
      expect(change.insert).toContain("Fresh");
      expect(change.from === 0 || (doc[change.from] ?? "\n") === "\n").toBe(true);
    });
    await fc.assert(property, { seed: 6, numRuns: 500 });
  });
});
