import * as fc from "fast-check";
import { rankSkills } from "./rank.ts";
import { getSearchTerm, tokenizeText } from "./terms.ts";

const SKILLS = [
  { name: "tighten", description: "Makes a passage shorter without losing what it says." },
  { name: "proofread", description: "Corrects spelling, grammar and punctuation." },
  { name: "translate", description: "Puts the text into another language." },
  { name: "make-a-list", description: "Turns prose into bullets." },
  { name: "résumé-polish", description: "Sharpens a CV." },
  { name: "润色", description: "去除文本中的机器腔调，使表达更自然。" },
  { name: "редактор", description: "Убирает канцелярит." },
];

const getTopName = (request) => rankSkills(SKILLS, request)[0]?.skill.name;

test.each([
  ["make this more concise", "tighten"],
  ["fix the typos", "proofread"],
  ["I need a translation", "translate"],
  ["Translate this into formal French for Ana", "translate"],
  ["make a list", "make-a-list"],
  ["my resume", "résumé-polish"],
  ["请润色", "润色"],
  ["更自然", "润色"],
  ["убери КАНЦЕЛЯРИТ", "редактор"],
])("%s finds %s", (request, name) => expect(getTopName(request)).toBe(name));

test.each(["", "  ?! ", "please do this for me", "create the text", "punct", "gram"])("%j finds nothing", (request) =>
  expect(rankSkills(SKILLS, request)).toEqual([]),
);

test("a name outweighs a command, and a command a description", () => {
  const skills = [
    { name: "a", description: "Has a ledger." },
    { name: "b", description: "", commands: [{ name: "Ledger" }] },
    { name: "Ledger", description: "" },
  ];
  const others = Array.from({ length: 20 }, (_, n) => ({ name: `other${n}`, description: "" }));
  expect(rankSkills([...skills, ...others], "ledgers").map(({ skill }) => skill.name)).toEqual(["Ledger", "b", "a"]);
});

test("a rare word outweighs a common one, and the earlier skill wins a tie", () => {
  const skills = ["table", "table", "table", "chart"].map((name, id) => ({ name, description: "", index: id }));
  const ranked = rankSkills(skills, "table chart");
  expect(ranked.map(({ skill }) => skill.index)).toEqual([3, 0, 1, 2]);
  expect(ranked[0].matched).toEqual(["chart"]);
});

test.each([
  ["tables", "table"],
  ["entries", "entry"],
  ["searches", "search"],
  ["citation", "cite"],
  ["formatting", "format"],
  ["friendlier", "friendly"],
  ["summarise", "summary"],
])("%s and %s are one term", (a, b) => expect(getSearchTerm(a).stem).toBe(getSearchTerm(b).stem));

test("composed and decomposed accents give the same words", () => {
  expect(tokenizeText("Café 한국어 がく".normalize("NFD"))).toEqual(tokenizeText("Café 한국어 がく"));
});

test("any request gives finite scores, best first", async () => {
  const word = fc.constantFrom("tighten", "list", "grammar", "__proto__", "constructor", "润色", "a");
  const request = fc.array(fc.oneof(word, fc.string({ unit: "binary" }))).map((words) => words.join(" "));
  await fc.assert(
    fc.property(request, (text) => {
      const scores = rankSkills(SKILLS, text).map(({ score }) => score);
      expect(scores.every(Number.isFinite)).toBe(true);
      expect(scores).toEqual([...scores].sort((a, b) => b - a));
    }),
    { seed: 7 },
  );
});
