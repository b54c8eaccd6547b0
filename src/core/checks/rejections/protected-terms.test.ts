import * as fc from "fast-check";
import { selectPassage } from "../../passage/passage.ts";
import { applyDefaultRejections, listDefaultRejections } from "../../runs/default-rejections.ts";
import { createReview, setChangesAccepted } from "../../runs/review.ts";
import { findTerm } from "./term-search.ts";

function createTermReview(text, proposedText, protectedTerms, expectedChanges = []) {
  const { passage } = selectPassage(text, 0, text.length);
  const base = { passage, outputKind: "rewrite" as const, expectedChanges, protectedTerms };
  return applyDefaultRejections(createReview(base, proposedText));
}

test.each([
  ["a replacement", "colour", "The colour of teh sky.", "The color of the sky.", "The colour of the sky."],
  ["any case of a lower-case term", "colour", "Colour is in teh sky.", "Color is in the sky.", "Colour is in the sky."],
  ["a change of case", "npm", "We run npm on teh host.", "We run NPM on the host.", "We run npm on the host."],
  ["a plural", "Lego", "Put Lego in teh box.", "Put Legos in the box.", "Put Lego in the box."],
  ["a removal", "very", "It is very cold in teh hall.", "It is cold in the hall.", "It is very cold in the hall."],
  ["an inner insertion", "log in", "We log in at teh desk.", "We log back in at the desk.", "We log in at the desk."],
  ["a line break", "log in", "We log\nin at teh desk.", "We sign\nin at the desk.", "We log\nin at the desk."],
  ["punctuation", "C++", "We use C++ for teh core.", "We use C for the core.", "We use C++ for the core."],
  [
    "a possessive",
    "Ana",
    "It is Ana's car on teh hill.",
    "It is Anna's car on the hill.",
    "It is Ana's car on the hill.",
  ],
  ["emphasis", "foo", "A _foo_ is in teh box.", "A _bar_ is in the box.", "A _foo_ is in the box."],
  ["NFD text", "café", "A cafe\u0301 on teh hill.", "A cafe on the hill.", "A cafe\u0301 on the hill."],
  ["Japanese", "東京", "私は東京に行きます。", "私は京都に行きます。", "私は東京に行きます。"],
])("rejects only the change to a term: %s", (_, term, text, proposedText, expected) => {
  expect(createTermReview(text, proposedText, [term]).getResult()).toBe(expected);
});

test.each([
  ["part of a word", "cat", "The catalog is here.", "The catalogue is here."],
  ["another case of a term with a capital", "IT", "We like it here.", "We like that here."],
  ["a correction to the term", "iPhone", "My iphone is here.", "My iPhone is here."],
  ["adjacent punctuation", "Lego", "We like Lego and wood.", "We like Lego, clay and wood."],
  ["added emphasis", "Lego", "We like Lego a lot.", "We like **Lego** a lot."],
  ["a move in its sentence", "Kafka", "Kafka is used by the whole team now.", "The whole team now uses Kafka."],
])("accepts %s", (_, term, text, proposedText) => {
  expect(createTermReview(text, proposedText, [term]).getResult()).toBe(proposedText);
});

test("a new occurrence in another sentence does not excuse an altered one", () => {
  const review = createTermReview("We run Kafka daily. All like it a lot.", "We run MQ daily. All like Kafka a lot.", [
    "Kafka",
  ]);
  expect(review.getResult()).toBe("We run Kafka daily. All like Kafka a lot.");
});

test("the reason names the change and the term, until the user accepts the change", () => {
  const review = createTermReview("The colour of the sky.", "The color of the sky.", ["colour"]);
  expect(listDefaultRejections(review)).toEqual([
    { code: "protected-term", message: "Rejected “colour” → “color”: “colour” is a protected term.", changes: [0] },
  ]);
  expect(listDefaultRejections(setChangesAccepted(review, [0], true))).toEqual([]);
});

test("a table column that has a term is kept whole", () => {
  const table = "| Name | Tool |\n| --- | --- |\n| Ana | Kafka |\n| Ben | Redis |\n";
  const review = createTermReview(table, "| Name |\n| --- |\n| Ana |\n| Ben |\n", ["Kafka"]);
  expect(review.getResult()).toBe(table);
});

test("a translated line that loses a term is rejected whole, and a summary may omit one", () => {
  const text = "The workbench opens when you press the green button.\n\nEverything else stays closed until morning.";
  const translation = "Die Werkbank öffnet sich beim Drücken des grünen Knopfes.\n\nAlles andere bleibt bis morgen zu.";
  expect(createTermReview(text, translation, ["workbench"], ["language"]).getResult()).toBe(
    "The workbench opens when you press the green button.\n\nAlles andere bleibt bis morgen zu.",
  );
  expect(createTermReview(text, "One door works.", ["workbench"], ["shorter"]).getResult()).toBe("One door works.");
});

test("a reply that is no version of the passage keeps its finding", () => {
  const text = "The workbench opens when you press the green button, and closes again after ten quiet minutes.";
  const review = createTermReview(text, "Good pacing overall; consider naming who acts, plus why readers care.", [
    "workbench",
  ]);
  expect(listDefaultRejections(review)).toEqual([]);
  expect(review.getFindings().map(({ code }) => code)).toContain("unrelated");
});

test("no term has fewer occurrences in the result than in the passage", async () => {
  const terms = ["Kafka", "log in"];
  const textArbitrary = fc
    .array(fc.constantFrom("Kafka", "log", "in", "log in", "we", "run", "it.", "now,", "\n\n"), { minLength: 1 })
    .map((words) => words.join(" "));
  await fc.assert(
    fc.property(textArbitrary, textArbitrary, (text, proposedText) => {
      const review = createTermReview(`So ${text} ends`, `So ${proposedText} ends`, terms, ["longer", "language"]);
      for (const term of terms)
        expect(findTerm(review.getResult(), term).length).toBeGreaterThanOrEqual(findTerm(text, term).length);
    }),
    { seed: 18, numRuns: 500 },
  );
});
