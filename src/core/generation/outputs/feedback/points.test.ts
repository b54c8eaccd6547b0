import * as fc from "fast-check";
import { selectPassage } from "../../../passage/passage.ts";
import { splitWordTokens } from "./passage-search.ts";
import { listFeedbackComments, parseFeedback } from "./points.ts";

const SCENE =
  "Mara walked slowly to the door. She was very, very tired — and she didn’t care.\n\n" +
  "“Go home,” he said, “before the tide turns.” The *old* lamp by [[Harbour Wall|the wall]] flickered %%too soon?%% twice.";

const createPassage = (text) => selectPassage(text, 0, text.length).passage;
const listAnchoredTexts = (reply, text = SCENE) =>
  listFeedbackComments(createPassage(text), reply).map(({ from, to }) => text.slice(from, to));
const listPoints = (reply, text = SCENE) => parseFeedback(createPassage(text), reply).filter(({ isPoint }) => isPoint);
const listMissingTexts = (reply) =>
  listPoints(reply).flatMap(({ quotations }) => quotations.flatMap(({ text, ranges }) => (ranges.length ? [] : text)));

describe("a quotation is anchored", () => {
  test.each(
    ['"X"', "“X”", "„X“", "„X”", "”X”", "«X»", "« X »", "»X«", "‹X›", "'X'", "‘X’", "‚X‘", "「X」", "『X』"].concat([
      "*X*",
      "_X_",
      "**X**",
      "`X`",
      "==X==",
      '*"X"*',
      '"**X**"',
    ]),
  )("in %s", (style) => {
    const reply = `- The writer's phrase ${style.replace("X", "walked slowly")} isn't precise.`;
    expect(listAnchoredTexts(reply)).toEqual(["walked slowly"]);
  });

  test.each([
    ["its full stop", '"Mara walked slowly to the door."', "Mara walked slowly to the door."],
    ["a comma that the passage lacks", '"walked slowly," for one', "walked slowly"],
    ["flattened typography", `"tired -- and she didn't care"`, "tired — and she didn’t care"],
    ["an apostrophe between single marks", "'she didn't care'", "she didn’t care"],
    ["another case", '"she was very, very tired"', "She was very, very tired"],
    ["an ellipsis", '"Mara walked ... the door"', "Mara walked slowly to the door"],
    ["an ellipsis in brackets", "“Mara […] door”", "Mara walked slowly to the door"],
    ["an ellipsis at its end", '"Mara walked…"', "Mara walked"],
    ["an editor's brackets", '"[s]he was very [indeed] tired"', "She was very, very tired"],
    ["nested marks", `""Go home," he said"`, "“Go home,” he said"],
    ["nested marks of another kind", `"'Go home,' he said"`, "“Go home,” he said"],
    ["no emphasis", '"The old lamp"', "The *old* lamp"],
    ["a link's text", '"lamp by the wall flickered"', "lamp by [[Harbour Wall|the wall]] flickered"],
    ["a link's source", '"by [[Harbour Wall|the wall]]"', "by [[Harbour Wall|the wall]]"],
    ["a comment left out", '"flickered twice"', "flickered %%too soon?%% twice"],
    ["a block quote", "> Mara walked slowly\n> to the door.\n\nWeak.", "Mara walked slowly to the door."],
    ["a block quote with dialogue", '> "Go home," he said\n\nFlat.', "“Go home,” he said"],
    ["a label in a block quote", "> **Original:** walked slowly\n> **Better:** trudged", "walked slowly"],
    ["a comment in a block quote", '> "walked slowly" is weak.', "walked slowly"],
    ["a fence", "Weak:\n\n```\nwalked slowly\n```", "walked slowly"],
    ["an inch sign before it", 'A 6" gap, then "walked slowly".', "walked slowly"],
  ])("with %s", (_, reply, expected) => expect(listAnchoredTexts(reply)).toEqual([expected]));

  test.each([
    ["他慢慢地走到门口，心里非常难过。", '这里"非常难过"太直白。', "非常难过"],
    ["彼女はとても疲れていた。", "「とても疲れて」は説明的です。", "とても疲れて"],
    ["그녀는 매우 피곤했다.", "'매우 피곤'은 약합니다.", "매우 피곤"],
    ["Она очень устала.", "«Очень устала» — штамп.", "очень устала"],
    ["كانت متعبة جدا اليوم", 'و"متعبة جدا" ضعيفة', "متعبة جدا"],
    ["Un cafe\u0301 noir.\r\nTrès fort.", "« café noir. Très » est plat.", "cafe\u0301 noir.\r\nTrès"],
  ])("in %s", (text, reply, expected) => expect(listAnchoredTexts(reply, text)).toEqual([expected]));

  test("separately from the quotation of the next words", () => {
    expect(listAnchoredTexts('"Mara walked", "slowly to"')).toEqual(["Mara walked", "slowly to"]);
  });

  test("to each occurrence in turn if it is repeated", () => {
    const comments = listFeedbackComments(
      createPassage("So it goes. So it goes."),
      '- "So it goes" a\n- "So it goes" b',
    );
    expect(comments.map(({ from }) => from)).toEqual([0, 12]);
  });

  test("only inside the passage, with offsets in it", () => {
    const { passage } = selectPassage("One two. Three two.", 9, 19);
    expect(listFeedbackComments(passage, '"two" and "One"')).toEqual([{ from: 6, to: 9, text: '"two" and "One"' }]);
  });
});

describe("a quotation is not found", () => {
  test.each([
    ["if it is invented", '- "the moon wept" is a cliché.', "the moon wept"],
    ["if a word differs", '- "Mara ran slowly"', "Mara ran slowly"],
    ["if it is a part of a word", '- "lick"', "lick"],
    ["if its parts are out of order", '- "the door … Mara"', "the door … Mara"],
    ["if only a comment has it", '- "too soon"', "too soon"],
    ["in a block quote", "> The moon wept.\n\nA cliché.", "The moon wept."],
    ["in the style of the others", "- *Mara walked slowly*: weak\n- *the moon wept*: stale", "the moon wept"],
  ])("%s", (_, reply, expected) => expect(listMissingTexts(reply)).toEqual([expected]));

  test("unless it is ordinary emphasis, an apostrophe, a callout or a row's name", () => {
    const reply =
      "**Lamp:** the writers' habit *is not to show*, and it's dull.\n\n> [!tip]\n> Read it aloud.\n\n" +
      "The '90s suit the sailors' talk.\n\n| Area | Mark |\n|-|-|\n| Voice | 3 |\n| Door | 4 |";
    expect(listPoints(reply).flatMap(({ quotations }) => quotations)).toEqual([]);
  });
});

describe("a point has its quotation and its advice", () => {
  const [A, B] = ["Mara walked slowly", "the tide turns"];
  test.each([
    ["a list", `Here are my notes:\n\n1. "${A}" FIRST\n2. "${B}" SECOND`],
    ["a list below a heading", `## Problems\n- "${A}" FIRST\n- "${B}" SECOND`],
    [
      "nested fields",
      `1. **Pace**\n   - Quote: "${A}"\n   - Fix: FIRST\n2. **Voice**\n   - Quote: "${B}"\n   - Fix: SECOND`,
    ],
    ["a category's items", `1. **Style**\n    - "${A}" FIRST\n    - "${B}" SECOND`],
    ["items with unindented text", `1. **Pace**\n> ${A}\n\nFIRST\n\n2. **Voice**\n> ${B}\n\nSECOND`],
    ["headed sections", `# Review\n### Pace\n> ${A}\n\nSlow.\n\nFIRST\n\n---\n### Voice\nSee "${B}".\n\nSECOND`],
    ["bold titles", `**1. Pace**\n\n"${A}"\n\nFIRST\n\n**2. Voice**\n\n"${B}"\n\nSECOND`],
    ["bold titles with bold fields", `## a\n"${A}"\n\n**Fix:**\n\nFIRST\n## b\n"${B}"\n\n**Fix:**\n\nSECOND`],
    ["quoting headings", `### "${A}"\n- Slow.\n- FIRST\n### "${B}"\n- Flat.\n- SECOND`],
    [
      "sections of fields",
      `### a\n- **Quote:** "${A}"\n- **Fix:** FIRST\n### b\n- **Quote:** "${B}"\n- **Fix:** SECOND`,
    ],
    ["paragraphs of fields", `**Line:** "${A}"\n\n**Fix:** FIRST\n\n**Line:** "${B}"\n\n**Fix:** SECOND`],
    ["block quotes before comments", `> ${A}\n\nFIRST\n\n> ${B}\n\nSECOND`],
    ["block quotes after comments", `FIRST\n\n> ${A}\n\nSECOND\n\n> ${B}`],
    ["suggested wording", `> ${A}\n\nTry:\n\n> FIRST\n\n> ${B}\n\nTry:\n\n> SECOND`],
    ["a table", `| # | Text | Note |\n|---|---|---|\n| 1 | ${A} | FIRST |\n| 2 | "${B}" | SECOND |`],
    ["lines with other bullets", `• "${A}" FIRST\n• "${B}" SECOND`],
    ["lines with other numbers", `1、「${A}」FIRST。\n2、「${B}」SECOND。`],
    ["lines of fields", `Line: "${A}".\nFix: "FIRST".\nLine: "${B}".\nFix: "SECOND".`],
    ["a fenced reply", `~~~markdown\n- "${A}" FIRST\n- "${B}" SECOND\n~~~`],
    ["prose", `The phrase "${A}" drags. FIRST\n\nLater, "${B}" is flat. SECOND`],
  ])("in %s", (_, reply) => {
    const summaries = listPoints(reply).map(({ markdown, quotations }) => [
      ...quotations.flatMap(({ ranges }) => ranges.map(({ from, to }) => SCENE.slice(from, to))),
      ...(markdown.match(/FIRST|SECOND/g) ?? []),
    ]);
    expect(summaries).toEqual([
      [A, "FIRST"],
      [B, "SECOND"],
    ]);
  });
});

test("the entries have every word of any reply, and every anchor is inside the passage", async () => {
  const prefix = fc.constantFrom("", "", "\n", "- ", "  - ", "1. ", "> ", "> - ", "- > ", "## ", "    ", "| ", "- # ");
  const piece = fc.constantFrom("W", "W", "W:", '"Mara walked"', '"', "«", "**W**", "|", "%%", "$$", "`", "<!--", "…");
  const line = fc.oneof(
    fc.tuple(prefix, fc.array(piece, { maxLength: 4 })).map(([start, pieces]) => start + pieces.join(" ")),
    fc.constantFrom("---", "```", "| W | W |\n|---|---|", "| W | W | W |", "==="),
  );
  const property = fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
    let wordCount = 0;
    const reply = lines.join("\n").replaceAll("W", () => `w${wordCount++}`);
    const entries = parseFeedback(createPassage(SCENE), reply);
    const keys = new Set(splitWordTokens(entries.map(({ markdown }) => markdown).join("\n")).map(({ key }) => key));
    expect(reply.match(/w\d+/g)?.filter((word) => !keys.has(word)) ?? []).toEqual([]);
    const ranges = entries.flatMap(({ quotations }) => quotations.flatMap((quotation) => quotation.ranges));
    expect(ranges.filter(({ from, to }) => from < 0 || to <= from || to > SCENE.length)).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 1500 });
});
