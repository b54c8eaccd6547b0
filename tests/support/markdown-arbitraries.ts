/** Generators of valid Obsidian notes and of selections in them. Pass a seed to `fc.assert`. */
import * as fc from "fast-check";

/** No two are similar, and none is a number, a negation or a name, so replacing one raises no finding by itself. */
export const PROSE_WORDS = [
  ...["garden", "river", "window", "market", "letter", "bridge", "kitchen", "harbour", "meadow", "lantern"],
  ...["quiet", "narrow", "bright", "wooden", "opens", "follows", "carries", "paints", "beside", "through"],
];

const word = fc.constantFrom(...PROSE_WORDS);
const createPhrase = (minLength: number, maxLength: number) =>
  fc.array(word, { minLength, maxLength }).map((words) => words.join(" "));
const phrase = createPhrase(1, 3);
const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
const formatOneOf = (templates: readonly string[]) =>
  fc.tuple(fc.constantFrom(...templates), phrase).map(([template, text]) => template.replace("…", text));

const INLINE_TEMPLATES = [
  ...["*…*", "_…_", "**…**", "***…***", "==…==", "~~…~~", "`…`", "``a ` …``", "“…”", '"…"', "(…)", "<kbd>…</kbd>"],
  ...["[[Trip plan]] …", "[…](https://example.com/a_b)", "![[map.png]] …", "… #travel/rail", "…[^1]", "^[…]"],
  ...["$x_i + y$ …", "a == b …", "2 * 3 …", "… at 10:30", "… etc.,", "it’s …", "snake_case …", "\\*…"],
];

export interface NoteOptions {
  /** Whether `%%comments%%` occur. The default is true. */
  readonly hasComments?: boolean;
}

function createSentence(extraTemplates: readonly string[]) {
  const inline = formatOneOf([...INLINE_TEMPLATES, ...extraTemplates]);
  return fc
    .tuple(
      createPhrase(2, 4),
      fc.array(fc.tuple(inline, phrase), { maxLength: 2 }),
      fc.constantFrom(".", ".", "?", "!"),
    )
    .map(([start, parts, end]) => [capitalize(start), ...parts.flat()].join(" ") + end);
}

const prefixLines = (text: string, firstPrefix: string, laterPrefix: string) =>
  text
    .split("\n")
    .map((line, index) => (index === 0 ? firstPrefix + line : line ? laterPrefix + line : laterPrefix.trimEnd()))
    .join("\n");

/** A table whose rows all have the same number of cells. */
export const tableArbitrary = fc.integer({ min: 1, max: 3 }).chain((columnCount) => {
  const cell = fc.oneof(phrase, formatOneOf(["**…**", "`…`", "[[Trip plan\\|…]]", "… 12", "…<br>end"]));
  const row = fc.array(cell, { minLength: columnCount, maxLength: columnCount });
  return fc
    .tuple(row, fc.constantFrom("---", ":--", "--:"), fc.array(row, { minLength: 1, maxLength: 3 }))
    .map(([header, delimiter, rows]) =>
      [header, header.map(() => delimiter), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
    );
});

const PROPERTY_TEMPLATES = [
  ...[" …", ' "…: yes"', " 'it''s …'", " [… one, Other]", ' ["…, too", b]', "\n  - …\n  - Other", "\n- …"],
  ...[" A long line\n  that …", ' "A long line\n  that …"', " |\n  First …\n  Second", " >-\n  First …\n  second"],
  ...[" … # remark", "\n  inner: …", " {inner: …}", ' "[[Trip plan]] …"', "", " []", " 2026-03-04", " true"],
];

/** Valid YAML between its fences, without a final line end. */
export const frontMatterArbitrary = fc
  .array(formatOneOf(PROPERTY_TEMPLATES), { minLength: 1, maxLength: 4 })
  .map((values) => {
    const keys = ["title", "summary", "aliases", "status"];
    return ["---", ...values.map((value, index) => `${keys[index]}:${value}`), "---"].join("\n");
  });

/** One top-level block, without a final line end. */
export function createBlockArbitrary({ hasComments = true }: NoteOptions = {}): fc.Arbitrary<string> {
  const sentence = createSentence(["[[Trip plan|…]]", ...(hasComments ? ["%%…%%", "<!-- … -->"] : [])]);
  const paragraph = fc
    .tuple(fc.array(sentence, { minLength: 1, maxLength: 3 }), fc.constantFrom(" ", " ", "\n", "  \n"))
    .map(([sentences, separator]) => sentences.join(separator));
  const code = formatOneOf([
    "```js\n// …\nlet a = `b`;\n\nrun(a);\n```",
    "~~~\n> …\n~~~",
    "````md\n```\n…\n```\n````",
    "$$\n\\text{…} = 1\n$$",
  ]);
  const createList = (item: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.constantFrom("- ", "* ", "1. ", "- [ ] ", "- [x] "), fc.array(item, { minLength: 1, maxLength: 3 }))
      .map(([marker, items]) =>
        items
          .map((text, index) =>
            marker === "1. " ? prefixLines(text, `${index + 1}. `, "   ") : prefixLines(text, marker, "  "),
          )
          .join("\n"),
      );
  const joinLines = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((lines) => lines.join("\n"));
  const flatList = createList(sentence);
  const list = fc.oneof(
    createList(fc.oneof(sentence, paragraph, joinLines(sentence, flatList), joinLines(sentence, code))),
    fc.tuple(sentence, flatList).map(([parent, children]) => `- ${parent}\n${prefixLines(children, "\t", "\t")}`),
  );
  const quote = fc
    .tuple(
      formatOneOf(["", "", "[!note] …\n", "[!tip]-\n"]),
      fc.array(fc.oneof(paragraph, paragraph, flatList, code, tableArbitrary), { minLength: 1, maxLength: 2 }),
      fc.constantFrom("> ", "> ", "> > "),
    )
    .map(([title, blocks, prefix]) => prefixLines(title + blocks.join("\n\n"), prefix, prefix));
  const otherBlock = formatOneOf([
    ...["# …", "## The …", "### A *…* part", "The …\n===", "[^1]: The ….", "The … ends. ^block-1", "***"],
    ...(hasComments ? ["%%\nThe ….\n\nLater.\n%%"] : []),
  ]);
  return fc.oneof(paragraph, paragraph, list, quote, code, tableArbitrary, otherBlock, otherBlock);
}

/** A note with LF line ends, with or without front matter. */
export const createNoteArbitrary = (options: NoteOptions = {}): fc.Arbitrary<string> =>
  fc
    .tuple(
      fc.option(frontMatterArbitrary, { freq: 2 }),
      fc.array(createBlockArbitrary(options), { minLength: 1, maxLength: 5 }),
      fc.constantFrom("", "\n"),
    )
    .map(([frontMatter, blocks, end]) => (frontMatter ? `${frontMatter}\n` : "") + blocks.join("\n\n") + end);

/** A note with any selection in it: a cursor, a short range, or a range between any two offsets. */
export const createSelectionArbitrary = (options: NoteOptions = {}) =>
  fc
    .tuple(
      createNoteArbitrary(options),
      fc.noBias(fc.nat()),
      fc.noBias(fc.nat()),
      fc.constantFrom("cursor", "short", "any", "any"),
    )
    .map(([doc, first, second, kind]) => {
      const anchor = first % (doc.length + 1);
      const heads = {
        cursor: anchor,
        short: Math.min(doc.length, anchor + (second % 60)),
        any: second % (doc.length + 1),
      };
      return { doc, anchor, head: heads[kind] };
    });
