import * as fc from "fast-check";
import { applyChanges, isRewrite } from "./changes.ts";
import { diffWords } from "./diff.ts";
import { countWords, tokenizeText } from "./words.ts";

const listReplacements = (passage, reply) =>
  diffWords(passage, reply).map(({ from, to, insert }) => [passage.slice(from, to), insert]);

const FRAGMENTS = [
  ...[
    "the",
    "cat",
    "don't",
    "4,200",
    "3.5",
    "e.g.",
    "a_b",
    "[[Plan]]",
    "**",
    "- ",
    "naïve",
    "e\u0301",
    "кошка",
    "القطة",
  ],
  ...["我们", "图书馆", "東京", "です", "แมว", "กินปลา", "👨‍👩‍👧", "🇫🇷", "👍🏽", "1️⃣", "\u200f", "\ud83d"],
  ...[" ", " ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", ". ", ", ", "。"],
];
const createTextArbitrary = (maxLength) =>
  fc.array(fc.constantFrom(...FRAGMENTS), { maxLength, size: "max" }).map((fragments) => fragments.join(""));
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const findWordBoundaries = (text) =>
  new Set([text.length, ...Array.from(segmenter.segment(text), (segment) => segment.index)]);

function expectDiffInvariants(passage, reply) {
  const changes = diffWords(passage, reply);
  let shift = 0;
  const undo = changes.map(({ from, to, insert }) => {
    const start = from + shift;
    shift += insert.length - (to - from);
    return { from: start, to: start + insert.length, insert: passage.slice(from, to) };
  });
  expect(applyChanges(passage, changes)).toBe(reply);
  expect(applyChanges(reply, undo)).toBe(passage);
  expect(changes.filter(({ from, to }, index) => to < from || from <= (changes[index - 1]?.to ?? -1))).toEqual([]);
  return { changes, undo };
}

describe("invariants", () => {
  test("accepting all gives the reply, rejecting all gives the passage, and no word is split", async () => {
    const property = fc.property(createTextArbitrary(40), createTextArbitrary(40), (passage, reply) => {
      const { changes, undo } = expectDiffInvariants(passage, reply);
      const findMisalignedSpans = (spans, boundaries) =>
        spans.filter(({ from, to }) => !boundaries.has(from) || !boundaries.has(to));
      expect([
        ...findMisalignedSpans(changes, findWordBoundaries(passage)),
        ...findMisalignedSpans(undo, findWordBoundaries(reply)),
      ]).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("hold for texts long enough to be anchored and windowed", async () => {
    const property = fc.property(
      createTextArbitrary(1500),
      createTextArbitrary(1500),
      createTextArbitrary(300),
      (a, b, shared) => {
        expectDiffInvariants(a + shared + b, b + shared + a);
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 25 });
  });

  test("hold for any strings", async () => {
    const anyString = fc.string({ unit: "binary" });
    await fc.assert(
      fc.property(anyString, anyString, (a, b) => void expectDiffInvariants(a, b)),
      { seed: 3, numRuns: 300 },
    );
  });
});

test.each([
  [
    "one word",
    "We met at the old station and walked home.",
    "We met at the new station and walked home.",
    [["old", "new"]],
  ],
  ["a link's target", "See [x](a) now.", "See [x](b) now.", [["a", "b"]]],
  ["Russian", "Кошка сидела на ковре.", "Кошка сидит на ковре.", [["сидела", "сидит"]]],
  ["Arabic", "ذهب الولد إلى المدرسة", "ذهب الولد إلى المكتبة", [["المدرسة", "المكتبة"]]],
  ["Chinese", "我们今天去学校。", "我们明天去学校。", [["今天", "明天"]]],
  ["Japanese", "私は東京に行きます。", "私は京都に行きます。", [["東京", "京都"]]],
  ["Thai", "ฉันชอบแมวมาก", "ฉันชอบหมามาก", [["แมว", "หมา"]]],
  ["a family emoji", "Us: 👨‍👩‍👧 today", "Us: 👨‍👩‍👦 today", [["👨‍👩‍👧", "👨‍👩‍👦"]]],
  ["a figure", "It cost $4,200 in all.", "It cost $4,000 in all.", [["4,200", "4,000"]]],
  ["a new list item", "- a\n- c\n", "- a\n- b\n- c\n", [["", "- b\n"]]],
  ["a new link among links", "See [[A]] [[C]].", "See [[A]] [[B]] [[C]].", [["", "[[B]] "]]],
  [
    "a link that lost its brackets, as one change",
    "Use the [[Budget|new budget]] of May.",
    "Use the new budget of May.",
    [["[[Budget|new budget]]", "new budget"]],
  ],
  [
    "a reworded link that lost its target, as one change",
    "Read [all of this long and dull old guide](a) now.",
    "Read all of this short and dull old guide now.",
    [["[all of this long and dull old guide](a)", "all of this short and dull old guide"]],
  ],
  [
    "new backticks, as one change",
    "Run npm install first.",
    "Run `npm install` first.",
    [["npm install", "`npm install`"]],
  ],
  ["neighbouring words", "It was very big and red.", "It was quite small and red.", [["very big", "quite small"]]],
])("the changes cover only %s", (_, passage, reply, expected) =>
  expect(listReplacements(passage, reply)).toEqual(expected),
);

test("lines stay aligned under a new heading that repeats their words", () => {
  const passage = "Apples are red in autumn.\nPears are green in spring.";
  expect(listReplacements(passage, "# Apples\n\nApples are red in October.\nPears are green in May.")).toEqual([
    ["", "# Apples\n\n"],
    ["autumn", "October"],
    ["spring", "May"],
  ]);
});

test("a paraphrase gives two to five changes", () => {
  const changes = listReplacements(
    "The committee has decided to put off the vote until a later date. It is the view of the chair that more time is needed.",
    "Members agreed to postpone the ballot for now. The chair thinks that we need longer.",
  );
  expect(changes.length).toBeGreaterThanOrEqual(2);
  expect(changes.length).toBeLessThanOrEqual(5);
});

test("of three changes, exactly the two accepted are written", () => {
  const passage = "One red fox ran past two old barns and a tall tree.";
  const [first, , third] = diffWords(passage, "One grey fox ran past two new barns and a dead tree.");
  expect(applyChanges(passage, [first, third])).toBe("One grey fox ran past two old barns and a dead tree.");
});

test("single words are still found in a long text, even a very repetitive one", () => {
  const lines = Array.from({ length: 3000 }, () => "the same line again");
  const edited = lines.map((line, index) => (index % 500 === 250 ? "the same row again" : line));
  expect(listReplacements(lines.join("\n"), edited.join("\n"))).toEqual(Array(6).fill(["line", "row"]));
});

test("a long text without spaces gives the same tokens as one Intl.Segmenter call", () => {
  const text = "我们今天去图书馆看书，然后回家吃饭。東京は日本の首都です。".repeat(40);
  expect(tokenizeText(text)).toEqual(Array.from(segmenter.segment(text), (segment) => segment.segment));
});

test("counts words in any script", () => {
  expect(["It's 4,200 km — far!", "我们今天去学校", "- [ ] 👍", ""].map(countWords)).toEqual([4, 4, 0, 0]);
});

test("distinguishes a rewrite from a summary, a translation and new text", () => {
  const passage =
    "The committee has decided to put off the vote until a later date, because several members were away.";
  const classifyAsRewrite = (reply, from = passage) => isRewrite(from, diffWords(from, reply));
  expect(classifyAsRewrite("The committee put off the vote because several members were away.")).toBe(true);
  expect(classifyAsRewrite("Der Ausschuss hat die Abstimmung verschoben, weil mehrere Mitglieder fehlten.")).toBe(
    false,
  );
  expect(classifyAsRewrite("Vote postponed.")).toBe(false);
  expect(classifyAsRewrite("A first line.", "")).toBe(false);
  expect(classifyAsRewrite("Hello", "Helo")).toBe(true);
});
