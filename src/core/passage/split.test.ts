import { fitReply } from "./fit/fit.ts";
import { selectPassage } from "./passage.ts";
import { splitPassage } from "./split.ts";

const splitText = (text, maxChars) =>
  splitPassage(selectPassage(text, 0, text.length).passage, (part) => part.text.length <= maxChars);
const getPartTexts = (text, maxChars) => splitText(text, maxChars).value.map((part) => part.text);

describe("splitPassage", () => {
  test("returns the fewest parts, and keeps a heading with its text", () => {
    expect(getPartTexts("One.\n\nTwo.\n\n# Head\n\nThree.\n", 22)).toEqual(["One.\n\nTwo.\n\n", "# Head\n\nThree.\n"]);
    expect(getPartTexts("One.\n\nTwo.", 100)).toEqual(["One.\n\nTwo."]);
  });

  test.each(["```\na\n\nb\n\nc\n```", "$$\na\n\nb\n\nc\n$$", "| a |\n|---|\n| b |", "%%\na\n\nb\n\nc\n%%"])(
    "never splits %j",
    (block) => {
      const text = `Before it.\n\n${block}\n\nAfter it.`;
      expect(getPartTexts(text, block.length + 2)).toEqual(["Before it.\n\n", `${block}\n\n`, "After it."]);
      expect(splitText(text, block.length - 1).problem).toMatchObject({ code: "too-long" });
    },
  );

  test("gives each part of a quote the quote's margin", () => {
    const parts = splitText("> - one\n> - two\n> - three\n", 16).value;
    expect(parts.map((part) => fitReply(part, "- a\n- b"))).toEqual(["> - a\n> - b\n", "> - a\n> - b\n"]);
  });

  test("splits a long paragraph at line breaks", () => {
    expect(getPartTexts("Ana: hi\nBo: hello\nAna: bye", 18)).toEqual(["Ana: hi\nBo: hello\n", "Ana: bye"]);
  });
});

test("one long line is split between sentences, never inside a link", () => {
  expect(getPartTexts("One two. See [[Dr. No]] now. End.", 21)).toEqual(["One two. ", "See [[Dr. No]] now. ", "End."]);
});
