import { checkReply } from "../../../../tests/support/check-fixture.ts";

const DOSES = "Adults should really take 10 mg a day.\nChildren take 5 mg. Never go over 10 mg.";

test.each([
  ["tighten", DOSES, "Adults take 5 mg a day.\nChildren take 5 mg. Never go over 10 mg.", ["“10 mg” became “5 mg”"]],
  ["summarize", DOSES, "Adults take 5 mg a day.", ["“10 mg” became “5 mg”"]],
  [
    "translate",
    DOSES,
    "Erwachsene nehmen täglich 5 mg ein.\nKinder nehmen 5 mg. Nie mehr als 10 mg.",
    ["“10 mg” became “5 mg”"],
  ],
  [
    "tighten",
    DOSES,
    "Adults take 5 mg a day.\nChildren take 10 mg. Never go over 10 mg.",
    ["“10 mg” became “5 mg”", "“5 mg” became “10 mg”"],
  ],
  [
    "tighten",
    "Adults should take 10 mg, children 5 mg, and nobody over 10 mg.",
    "Adults take 5 mg, children 5 mg, nobody over 10 mg.",
    ["“10 mg” became “5 mg”"],
  ],
  [
    "tighten",
    "Adults should really take 10 mg and children just 5 mg.",
    "Adults take 5 mg and children 10 mg.",
    ["“10 mg” became “5 mg”", "“5 mg” became “10 mg”"],
  ],
  [
    "tighten",
    "| Tea | 3 |\n|---|---|\n| Milk | 4 |\n| Rice | 3 |",
    "| Tea | 3 |\n|---|---|\n| Milk | 3 |\n| Rice | 4 |",
    ["“4” became “3”", "“3” became “4”"],
  ],
  [
    "tighten",
    "- Adults take 10 mg a day\n- Never go over 10 mg",
    "- Adults take it daily\n- Never go over 10 mg",
    ["“10 mg” is gone"],
  ],
  [
    "tighten",
    "成人每天服用10毫克。儿童服用5毫克。不要超过10毫克。",
    "成人每天5毫克。儿童服用5毫克。不要超过10毫克。",
    ["“10” became “5”"],
  ],
  ["tighten", "It basically takes two weeks to arrive.", "It takes one week.", ["“two weeks” became “one week”"]],
  ["tighten", "It basically takes two weeks to arrive.", "It takes a week.", ["“two weeks” became “a”"]],
  ["tighten", "It basically takes two weeks to arrive.", "It takes two days.", ["“two weeks” became “two days”"]],
  ["tighten", "Es dauert eigentlich zwei Wochen.", "Es dauert drei Wochen.", ["“zwei” became “drei”"]],
  ["proofread", "It costs ⟦40 or so⟧ a day.", "14 or so", ["“40” became “14”"]],
  ["summarize", DOSES, "Adults take a dose each day, and children take 7 mg.", ["“7 mg”"]],
])("under %s, %j to %j reports the figures where they stand", (skill, passage, reply, excerpts) => {
  const messages = checkReply(skill, passage, reply).map(({ message }) => message);
  expect(messages).toEqual(excerpts.map((excerpt) => expect.stringContaining(excerpt)));
});

test.each([
  ["tighten", DOSES, "Children take 5 mg and adults 10 mg a day.\nNever go over 10 mg."],
  ["tighten", "It went from 3 to 5.", "It went to 5 from 3."],
  ["tighten", "The room has 12 seats. It costs $40 an hour.", "The $40-an-hour room has 12 seats."],
  ["tighten", "The room has 12 seats and costs $40.", "The room has 12 seats.\n\nIt costs $40."],
  ["tighten", "One of the things we need is a second opinion.", "We need another opinion."],
  ["summarize", DOSES, "Adults take up to 10 mg a day, and children less."],
])("under %s, %j to %j has no findings", (skill, passage, reply) => {
  expect(checkReply(skill, passage, reply)).toEqual([]);
});
