import * as fc from "fast-check";
import { parse } from "yaml";
import { applyChanges } from "../../src/core/diff/changes.ts";
import { fitReply } from "../../src/core/passage/fit/fit.ts";
import { createReplacement, findReplacementProblem } from "../../src/core/passage/fit/replacement.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";
import { createSelectionArbitrary, frontMatterArbitrary, PROSE_WORDS } from "../support/markdown-arbitraries.ts";
import { createModelReply, listProseWords, rewriteSelection } from "../support/rewrite-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

let server;
beforeAll(async () => (server = await startScriptedServer()));
afterAll(() => server.close());

const selectionArbitrary = createSelectionArbitrary();

test("for any selection, an unchanged reply changes nothing and raises no finding", async () => {
  const property = fc.asyncProperty(selectionArbitrary, async (selection) => {
    const { passage } = selectPassage(selection.doc, selection.anchor, selection.head);
    const reply = createModelReply(passage, passage.text);
    fc.pre(reply !== "");
    const { note, findings, generation } = await rewriteSelection(server, selection, reply);
    expect({ note, findings, status: generation.status }).toEqual({
      note: selection.doc,
      findings: [],
      status: "ready",
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("for any selection, a reply that changes one word writes just that word and raises no finding", async () => {
  const property = fc.asyncProperty(selectionArbitrary, fc.nat(), async (selection, wordIndex) => {
    const { from, to, passage } = selectPassage(selection.doc, selection.anchor, selection.head);
    const words = listProseWords(selection.doc, from, to).filter(({ word }) => PROSE_WORDS.includes(word));
    fc.pre(words.length > 0);
    const change = { ...words[wordIndex % words.length], insert: "orchard" };
    const text = applyChanges(passage.text, [{ ...change, from: change.from - from, to: change.to - from }]);
    const { note, findings } = await rewriteSelection(server, selection, createModelReply(passage, text));
    expect({ note, findings }).toEqual({ note: applyChanges(selection.doc, [change]), findings: [] });
  });
  await fc.assert(property, { seed: 2, numRuns: 100 });
});

const yamlTextArbitrary = fc
  .array(fc.constantFrom(...["new", " ", ": ", ", ", " #", "[", "]", "}", '"', "'", "\\", "- ", "\n", "---", "*", "|"]))
  .map((pieces) => pieces.join(""));
const parseFrontMatter = (note) => parse(note.split(/^---$/m)[1]);

function replaceInFrontMatter(doc, anchor, head, reply) {
  const { passage } = selectPassage(doc, anchor, head);
  const text = fitReply(passage, reply);
  return {
    note: applyChanges(doc, [createReplacement(passage, text)]),
    problem: findReplacementProblem(passage, text),
  };
}

test("any text in place of a word of a value becomes part of that value, and changes no other", async () => {
  const property = fc.property(frontMatterArbitrary, yamlTextArbitrary, (frontMatter, pieces) => {
    const doc = `${frontMatter}\nBody.`.replace(new RegExp(`\\b(?:${PROSE_WORDS.join("|")})\\b`), "OLD");
    fc.pre(doc.includes("OLD"));
    // A backslash before a quote or a backslash, and two single quotes, are taken as YAML's own escapes.
    const reply = `${pieces} end`.replace(/\s+/g, " ").trim();
    fc.pre(!/\\["\\]|''/.test(reply));
    const { note, problem } = replaceInFrontMatter(doc, doc.indexOf("OLD"), doc.indexOf("OLD") + 3, reply);
    const replaceWord = (_, value) => (typeof value === "string" ? value.replace("OLD", reply) : value);
    expect(problem).toBeNull();
    expect(parseFrontMatter(note)).toEqual(JSON.parse(JSON.stringify(parseFrontMatter(doc)), replaceWord));
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test("any reply to any selection in front matter leaves it valid and the body unchanged, or is refused", async () => {
  const offset = fc.noBias(fc.nat());
  const property = fc.property(frontMatterArbitrary, offset, offset, yamlTextArbitrary, (frontMatter, a, b, reply) => {
    const [anchor, head] = [a, b].map((value) => 1 + (value % frontMatter.length));
    const { note, problem } = replaceInFrontMatter(`${frontMatter}\nBody.`, anchor, head, reply);
    fc.pre(problem === null);
    expect(note).toMatch(/^---[ \t]*\n(?:[^]*\n)?---[ \t]*\nBody\.$/);
    expect(note.split(/^---[ \t]*$/m)).toHaveLength(3);
    expect(typeof parse(note.split(/^---[ \t]*$/m)[1])).toBe("object");
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});
