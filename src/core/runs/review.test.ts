import { selectPassage } from "../passage/passage.ts";
import { createReview, undoFindings } from "./review.ts";

const MIDDLE = "The middle of the text stays just as it was written.";

test("undoing a finding does not leave a link that moved with it doubled, and leaves other findings", () => {
  const passage = `We paid 12 euros for [[Seeds]] there. ${MIDDLE} Then we went home happy. ${MIDDLE} It took 30 days.`;
  const reply = `We paid there. ${MIDDLE} Then we went home with [[Seeds]] happy. ${MIDDLE} It took 40 days.`;
  const review = createReview(
    { passage: selectPassage(passage, 0, passage.length).passage, outputKind: "rewrite" },
    reply,
  );
  const [first, ...others] = review.getFindings();
  expect([first.code, ...others.map(({ code }) => code)]).toEqual(["figure-lost", "figure-changed"]);

  const undone = undoFindings(review, [first]);
  expect(undone.getResult()).toBe(passage.replace("30", "40"));
  expect(undone.getFindings()).toEqual(others);
});
