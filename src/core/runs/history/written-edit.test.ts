import * as fc from "fast-check";
import { generateProse } from "../../../../scripts/bench/generated-text.ts";
import { createSuccess } from "../../base/problem.ts";
import { applyChanges } from "../../diff/changes.ts";
import { selectPassage } from "../../passage/passage.ts";
import { observeWrites, revertReplacements } from "./written-edit.ts";

const ABOVE = "The paragraph above is long enough to fill the whole context.\n\n";
const BELOW = "\n\nThe paragraph below is also long enough to fill the whole context.";

/** Replaces `note` from `from` to `to` with `insert`, and returns the replacement that the run records. */
async function recordReplacement(note, from, to, insert) {
  let replacement;
  const location = { noteText: note, from, to, passage: selectPassage(note, from, to).passage };
  const writer = { write: async (edit) => createSuccess(edit.createChange(location)) };
  await observeWrites(writer, (edit) => ({ replacement } = edit)).write({
    effect: "replace",
    createChange: () => ({ from, to, insert }),
  });
  return replacement;
}

const replaceBetween = (original, result, above = ABOVE, below = BELOW) =>
  recordReplacement(above + original + below, above.length, above.length + original.length, result);

test("a replacement is reverted exactly, whatever is typed on one side of it", async () => {
  const note = generateProse(2000, 3);
  const offsets = fc
    .uniqueArray(fc.nat(note.length), { minLength: 2, maxLength: 2 })
    .map((pair) => pair.sort((a, b) => a - b));
  await fc.assert(
    fc.asyncProperty(offsets, fc.boolean(), fc.nat(), async ([from, to], isAbove, distance) => {
      const replacement = await recordReplacement(note, from, to, "RESULT");
      const [above, below] = [note.slice(0, from), note.slice(to)];
      const typeInto = (text, offset) => applyChanges(text, [{ from: offset, to: offset, insert: " typed " }]);
      const editedAbove = isAbove && above ? typeInto(above, distance % above.length) : above;
      const editedBelow = !isAbove && below ? typeInto(below, 1 + (distance % below.length)) : below;
      expect(revertReplacements(`${editedAbove}RESULT${editedBelow}`, [replacement])).toBe(
        editedAbove + note.slice(from, to) + editedBelow,
      );
    }),
    { seed: 16, numRuns: 200 },
  );
});

test.each([
  ["a long result that has moved", "Old.", "A result that is long enough.", (text) => `Other.\n\n${text}\n\nText.`],
  ["a result that starts with its original", "One.", "One. Two.", (text) => `${ABOVE}${text}\n\nNew.`],
  ["a result that its original starts with", "One. Two.", "One.", (text) => `${ABOVE}${text}\n\nNew.`],
  ["a result on an empty line", "", "Inserted.", (text) => ABOVE + text + BELOW],
])("%s is reverted", async (_, original, result, createNote) => {
  expect(revertReplacements(createNote(result), [await replaceBetween(original, result)])).toBe(createNote(original));
});

test.each([
  ["is edited", "Old text.", "New text.", `${ABOVE}New words.${BELOW}`],
  ["is edited after the part that equals the original", "One.", "One. Two.", `${ABOVE}One. Three.${BELOW}`],
  ["has become a part of a longer word", "dog", "cat", `${ABOVE}cats${BELOW}`],
  ["is short and has none of its context", "bad", "good", "Another good note."],
  ["occurs twice", "Old.", "New.", `${ABOVE}New.${BELOW}\n\n${ABOVE}New.${BELOW}`],
  ["was undone beside an edit", "One. Two.", "One.", `${ABOVE}One. Two.\n\nNew.`],
])("nothing is reverted if the result %s", async (_, original, result, note) => {
  expect(revertReplacements(note, [await replaceBetween(original, result)])).toBeNull();
});

test("a copy of the result that the note already had is not mistaken for it", async () => {
  const result = "A sentence that the note has twice.";
  const replacement = await replaceBetween("Old.", result, ABOVE, `${BELOW}\n\n${result}`);
  expect(revertReplacements(`Only the copy remains.\n\n${result}`, [replacement])).toBeNull();
});

test("a replacement in repetitive text is reverted while the note is unchanged", async () => {
  const lines = "- same\n".repeat(50);
  const replacement = await replaceBetween("- other\n", "- same\n", lines, lines);
  expect(revertReplacements(`${lines}- same\n${lines}`, [replacement])).toBe(`${lines}- other\n${lines}`);
});

test("successive replacements are all reverted, and one that was undone is skipped", async () => {
  const pairs = [
    ["One. Two.", "One."],
    ["One. Two.", "Second."],
    ["Second.", "Third."],
  ];
  const replacements = await Promise.all(pairs.map(([original, result]) => replaceBetween(original, result)));
  expect(revertReplacements(`${ABOVE}Third.${BELOW}`, replacements)).toBe(`${ABOVE}One. Two.${BELOW}`);
});
