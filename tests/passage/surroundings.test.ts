import { parse } from "yaml";
import { fitEditedText } from "../../src/core/passage/fit/refit.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";
import { parseMarkedNote, rewriteSelection } from "../support/rewrite-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

let server;
beforeAll(async () => (server = await startScriptedServer()));
afterAll(() => server.close());

const rewrite = (marked, reply) => rewriteSelection(server, parseMarkedNote(marked), reply);
const wrapProperty = (property) => `---\n${property}\nkept: 1\n---\nBody.\n`;

describe("a property's value", () => {
  test.each([
    ["a: A long line\n  that ‸wraps here", "that wraps: here", "A long line that wraps: here"],
    ['a: "A long line\n  that ‸wraps here"', 'that "wraps": here', 'A long line that "wraps": here'],
    ["a: 'A long line\n  that ‸wraps here'", "that's wrapped: here", "A long line that's wrapped: here"],
    ["a: ⟦A long\n  line⟧ here", "A short\nline:", "A short line: here"],
    ["a: [⟦Old name⟧, Other]", "Plan [draft]", ["Plan [draft]", "Other"]],
    ["a: [⟦Old name⟧, Other]", "Plan, revised", ["Plan, revised", "Other"]],
    ["a: [First, Old ‸name]", "Plan: 2", ["First", "Plan: 2"]],
    ["a: {b: ⟦Old⟧ name, c: d}", "New}", { b: "New} name", c: "d" }],
    ["a:‸", "A title", "A title"],
    ["a:‸", "- one\n- two: b\n- [[Plan]]", ["one", "two: b", "[[Plan]]"]],
    ["a: A long\r\n  ⟦old⟧ one", "new: b", "A long new: b one"],
    ["‸a:", "A: title", "A: title"],
    ["a: ‸ # remark", "A title", "A title"],
    ["a:\n  - x\n  -‸", "A title", ["x", "A title"]],
    ["a: The ⟦old⟧ plan", "new: better", "The new: better plan"],
    ["a: The ⟦old⟧ plan # remark", "#1", "The #1 plan"],
    ["a: ⟦Old⟧ plan", "[[New]]", "[[New]] plan"],
    ["a:⟦ Old plan\n⟧b: 2", "New: plan", "New: plan"],
    ["a: ⟦Old⟧", "true", "true"],
    ["a: ⟦3⟧", "4", 4],
    ['a: ⟦"Old"⟧', "New: plan", "New: plan"],
    ['a: ⟦"Old⟧ plan"', "New", "New plan"],
    ['a: "⟦caf\\u00e9 dir⟧"', "caf\\u00e9 in C:\\new", "café in C:\\new"],
    ["a: |\n  One.\n  T‸wo.", "Two: b.\n---\nThree.", "One.\nTwo: b.\n---\nThree.\n"],
    ["‸a: >-\n  Old\n  text", "New: text\nhere", "New: text here"],
    ["b:\n  a‸:\n    Old\na: 1", "New: x", 1],
    ["‸a:\n  - x\n  - y", "- p\n- q", ["p", "q"]],
    ["⟦a: Old plan⟧", "a: New: plan", "New: plan"],
    ["größe: 1\na: ⟦古い⟧名前", "新しい: ", "新しい:名前"],
  ])("%j with the reply %j", async (property, reply, expected) => {
    const { note } = await rewrite(wrapProperty(property), reply);
    const [, yaml, body] = note.split(/^---\n/m);
    expect(parse(yaml)).toMatchObject({ a: expected, kept: 1 });
    expect(body).toBe("Body.\n");
  });

  test("is quoted only if it has to be, and keeps its line breaks", async () => {
    expect((await rewrite(wrapProperty("a: The ⟦old⟧ plan"), "new")).note).toBe(wrapProperty("a: The new plan"));
    expect((await rewrite(wrapProperty("a: One\n  ‸two"), "b: c")).note).toBe(wrapProperty('a: "One\n  b: c"'));
  });

  test("raises no finding for text that needs quotes", async () => {
    expect((await rewrite(wrapProperty("a: A line\n  that ‸wraps here"), "that wraps: here")).findings).toEqual([]);
  });
});

describe("front matter", () => {
  test.each([
    ["---\ntitle: Old\n⟦---\nBody here.⟧", "Body there.", "---\ntitle: Old\n---\nBody there."],
    ["---\ntitle: Old\n-⟦--\nBody here.⟧", "Body there.", "---\ntitle: Old\n---\nBody there."],
    ["---\na: 1\n⟦---\nOld.\n\n---\nEnd.⟧", "New.\n\n---\nEnd.", "---\na: 1\n---\nNew.\n\n---\nEnd."],
    ["---\na: 1\n⟦---\nOld.⟧\n\n---\nEnd.", "New.", "---\na: 1\n---\nNew.\n\n---\nEnd."],
    ["---\n⟦a: Old\n---⟧\nBody.", "a: New", "---\na: New\n---\nBody."],
    ["⟦---\na: Old⟧\n---\nBody.", "a: New", "---\na: New\n---\nBody."],
    ["⟦---\na: Old\n---⟧\nBody.", "a: New", "---\na: New\n---\nBody."],
    ["---\na: ⟦Old\n---\nBody.⟧", "New: x\n---\nText.", '---\na: "New: x"\n---\nText.'],
  ])("keeps its fences: %j with the reply %j", async (marked, reply, expected) => {
    expect((await rewrite(marked, reply)).note).toBe(expected);
  });

  test.each(["a: 1\n- b", "a: 1\na: 2", "Two properties."])("is not replaced by %j", async (reply) => {
    const marked = "---\n⟦a: 1\nb: 2⟧\n---\nBody.";
    const { note, writeResult, findings } = await rewrite(marked, reply);
    expect(note).toBe(parseMarkedNote(marked).doc);
    expect(writeResult.problem.code).toBe("front-matter-invalid");
    expect(findings.map(({ code }) => code)).toContain("front-matter-invalid");
  });

  test("that a reply adds to the body is set aside", async () => {
    const { note, generation } = await rewrite("---\na: 1\n---\n⟦Body here.⟧", "---\ntitle: B\n---\n\nBody there.");
    expect(note).toBe("---\na: 1\n---\nBody there.");
    expect(generation.commentary).toBe("---\ntitle: B\n---");
  });
});

describe("a selection that cuts through syntax", () => {
  test.each([
    ["Open `my-⟦site` with the teh flag and `--now` set.⟧", "teh ", ""],
    ["```js\nlet a;\n⟦let b;\n```\n\nThe quick fox runs.⟧", "quick", "swift"],
    ["⟦The quick fox runs.\n\n~~~\nlet a;⟧\nlet b;\n~~~", "quick", "swift"],
    ["See [the ⟦plan](a.md) and the quick [other⟧ one](b.md).", "quick", "swift"],
    ["$$\na\n⟦b\n$$\n\nThe quick fox.\n\n$$\nc⟧\n$$", "quick", "swift"],
  ])("%j changes one word with no finding", async (marked, word, replacement) => {
    const { note, findings } = await rewrite(marked, /⟦([^]*)⟧/.exec(marked)[1].replace(word, replacement));
    expect(note).toBe(parseMarkedNote(marked).doc.replace(word, replacement));
    expect(findings).toEqual([]);
  });

  test.each([
    ["An *emphasised ⟦run of⟧ words*", "one\n\ntwo", "An *emphasised one two words*"],
    ["An _emphasised\n⟦run of⟧ words_", "one\n\ntwo", "An _emphasised\none two words_"],
    ["An *emphasised ⟦run\nof⟧ words*", "one\n\ntwo", "An *emphasised one two words*"],
    ["A ==marked ⟦run of⟧ words==", "one\n\ntwo", "A ==marked one two words=="],
    ["If a == b. ⟦Buy x and y.⟧ If c == d.", "- x\n- y", "If a == b. \n\n- x\n- y\n\n If c == d."],
    ["If 2 ** 3 [a. ⟦One. Two.⟧ So 3 ** 2.", "One.\n\nTwo.", "If 2 ** 3 [a. One.\n\nTwo. So 3 ** 2."],
    ["⟦Old.\n\n```\na⟧\nb\n```\nEnd.", "New.\n\n```\na\n```", "New.\n\n```\na\nb\n```\nEnd."],
    ["```js\na\n⟦b\n```\nOld.⟧\n\nEnd.", "```js\nb\n```\nNew.", "```js\na\nb\n```\nNew.\n\nEnd."],
    ["```\na\n⟦b\n```\nOld.⟧\n\nEnd.", "```\nb\n```\nNew.", "```\na\nb\n```\nNew.\n\nEnd."],
    ["```\na\n⟦b\n```\nOld.⟧\n\nEnd.", "New.", "```\na\nb\n```\nNew.\n\nEnd."],
    ["⟦Old.\n\n```\na⟧\nb\n```\nEnd.", "New.", "New.\n\n```\na\nb\n```\nEnd."],
    ["> ```\n> a\n> ⟦b\n> ```\n> Old.⟧", "New.", "> ```\n> a\n> b\n> ```\n> New."],
    ["> ⟦Old.\n> ```\n> a⟧\n> ```", "New.", "> New.\n>\n> ```\n> a\n> ```"],
    ["$$\na\n⟦b\n$$\nOld.⟧\n\nEnd.", "New.", "$$\na\nb\n$$\nNew.\n\nEnd."],
  ])("%j with the reply %j keeps the syntax around it", async (marked, reply, expected) => {
    expect((await rewrite(marked, reply)).note).toBe(expected);
  });
});

test.each([
  ["We met in ⟦the old town⟧ there.", "The Hague", "We met in The Hague there."],
  ["On va à ⟦la vieille ville⟧ demain.", "La Paz", "On va à La Paz demain."],
  ["We met in ⟦the old Paris bureau⟧ then.", "The Paris office.", "We met in the Paris office then."],
  ["We met ⟦at the capital⟧ then.", "In Paris.", "We met in Paris then."],
  ["Bring ⟦pens and so on⟧ today.", "pens etc.", "Bring pens etc. today."],
  ["Bring ⟦pens and so on⟧.", "pens etc.", "Bring pens etc."],
  ["Bring ⟦Stifte und so weiter⟧ mit.", "Stifte usw.", "Bring Stifte usw. mit."],
  ["Come at ⟦five⟧ today.", "5 p.m.", "Come at 5 p.m. today."],
  ["Ask ⟦the firm⟧ today.", "Acme Ltd.", "Ask Acme Ltd. today."],
  ["See fig. two and ⟦the other figure⟧ too.", "the other fig.", "See fig. two and the other fig. too."],
  ["Bring ⟦pens and so on⟧ today.", "pens and more.", "Bring pens and more today."],
  ["Open ⟦the page⟧ now.", "the html.", "Open the html now."],
  ["Take ⟦the second plan⟧ today.", "plan 2.", "Take plan 2 today."],
])("the fragment in %j takes %j", async (marked, reply, expected) => {
  expect((await rewrite(marked, reply)).note).toBe(expected);
});

test.each([
  ["- a\n\t- b‸\n\t- c", "b\n\nTwo.", "- a\n\t- b\n\n\t  Two.\n\t- c"],
  ["- a\n⟦\t- b⟧\n\t- c", "\t- b\n\nTwo.", "- a\n\t- b\n\n\t  Two.\n\t- c"],
  ["1. a\n   1. b‸\n2. c", "b\n\n      Two.", "1. a\n   1. b\n\n      Two.\n2. c"],
  ["- a\n  - b‸", "b\n- c\n  - d\n\nTwo.", "- a\n  - b\n  - c\n    - d\n\n    Two."],
  ["- a‸\n- b", "a\n```\nif x:\n\n    y\n```", "- a\n  ```\n  if x:\n\n      y\n  ```\n- b"],
  ["⟦- a⟧", "a\n\nTwo.", "a\n\nTwo."],
])("text typed for %j stays in its list item: %j", (marked, typedText, expected) => {
  const { doc, anchor, head } = parseMarkedNote(marked);
  const { passage } = selectPassage(doc, anchor, head);
  expect(passage.noteBefore + fitEditedText(passage, passage.text, typedText) + passage.noteAfter).toBe(expected);
});
