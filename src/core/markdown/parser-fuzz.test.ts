import * as fc from "fast-check";
import { parseEmbedOutline } from "./embeds.ts";
import { compareSpans } from "./nodes.ts";
import { findSpans, parseMarkdown, removeComments } from "./parser.ts";
import { scanSyntax } from "./syntax.ts";

const FRAGMENTS = [
  ..."\n\n\n\n  \t\\`*_[]()<>|$#^!@:語😀",
  ...[
    "a",
    "b c",
    "\r\n",
    "\n\n",
    "%%",
    "$$",
    "```",
    "~~~",
    "**",
    "==",
    "~~",
    "[[",
    "]]",
    "](",
    "![",
    "^[",
    "[^1]",
    "::",
  ],
  ...["<!--", "-->", "<%", "%>", "<b>", "> ", "- ", "1. ", "# ", "---\n", "|-|-|\n", "[ ] ", "[!a]", "http://a.b/"],
];
const createTextArbitrary = (fragments, maxLength) =>
  fc.array(fc.constantFrom(...fragments), { maxLength, size: "max" }).map((parts) => parts.join(""));
const textArbitrary = createTextArbitrary(FRAGMENTS, 40);
const OPTIONS = { seed: 13, numRuns: 2000 };

const contains = (outer, inner) => outer.from <= inner.from && inner.from <= inner.to && inner.to <= outer.to;

test("blocks ascend without overlap, and cover every letter", async () => {
  await fc.assert(
    fc.property(textArbitrary, (text) => {
      let uncovered = "";
      let offset = 0;
      for (const block of parseMarkdown(text).blocks) {
        expect(contains({ from: offset, to: text.length }, block) && contains(block, block.content)).toBe(true);
        uncovered += text.slice(offset, block.from);
        offset = block.to;
      }
      expect(uncovered + text.slice(offset)).toMatch(/^[\s>*\d.)-]*$/);
    }),
    OPTIONS,
  );
});

test("each span lies in one block, and two spans are disjoint or nested", async () => {
  await fc.assert(
    fc.property(textArbitrary, (text) => {
      const document = parseMarkdown(text);
      const spans = findSpans(document);
      expect(spans).toEqual(spans.toSorted(compareSpans));
      expect(document.verbatimSpans.filter((span) => !spans.includes(span))).toEqual([]);
      const invalidSpans = spans.filter(
        (span) =>
          !contains(span, span.content) ||
          !document.blocks.some((block) => contains(block, span)) ||
          spans.some((other) => span.from < other.from && other.from < span.to && span.to < other.to),
      );
      expect(invalidSpans).toEqual([]);
    }),
    OPTIONS,
  );
});

test("line endings change no block and no span", async () => {
  const listKinds = (text) => {
    const document = parseMarkdown(text);
    return [...document.blocks, ...findSpans(document)].map((node) => node.kind);
  };
  await fc.assert(
    fc.property(textArbitrary, (source) => {
      const text = source.replaceAll("\r", "");
      expect(listKinds(text.replaceAll("\n", "\r\n"))).toEqual(listKinds(text));
    }),
    OPTIONS,
  );
});

test("any passage of any note is scanned with its offsets preserved", async () => {
  await fc.assert(
    fc.property(textArbitrary, textArbitrary, textArbitrary, (noteBefore, text, noteAfter) => {
      const { prose, tokens } = scanSyntax(text, { noteBefore, noteAfter });
      expect(prose).toHaveLength(text.length);
      expect(tokens.filter((token) => !contains({ from: 0, to: text.length }, token))).toEqual([]);
    }),
    OPTIONS,
  );
});

test("a comment is removed whole, whatever it contains, and the text around it is kept", async () => {
  const contentArbitrary = createTextArbitrary(
    FRAGMENTS.filter((fragment) => !fragment.includes("%")),
    12,
  );
  const prefixArbitrary = fc.constantFrom(
    "",
    "A ",
    "A",
    "# A ",
    "- a\n  - ",
    "> [!a] ",
    "`a` ",
    "<div>\n",
    "$a$ ",
    "```\n%% a\n```\n",
  );
  await fc.assert(
    fc.property(fc.array(fc.tuple(prefixArbitrary, contentArbitrary), { maxLength: 4 }), (parts) => {
      const text = parts.map(([prefix, content]) => `${prefix}%%${content}%% B\n\n`).join("");
      const expected = parts.map(([prefix]) => `${prefix} B\n\n`).join("");
      expect(removeComments(text)).toBe(expected);
      expect(parseEmbedOutline(text).body).toBe(expected);
    }),
    OPTIONS,
  );
});
