import * as fc from "fast-check";
import { parseDocument } from "yaml";
import { frontMatterArbitrary, tableArbitrary } from "../../../tests/support/markdown-arbitraries.ts";
import { parseMarkdown } from "../markdown/parser.ts";
import { groupChanges } from "./change-groups.ts";
import { applyChanges } from "./changes.ts";
import { diffWords } from "./diff.ts";

/** Returns the sets of changes that can be chosen independently. */
function listChoices(text, reply, context = { noteBefore: "", noteAfter: "" }) {
  const changes = diffWords(text, reply);
  const groups = groupChanges({ ...context, text }, changes);
  const singles = [...changes.keys()].filter((index) => !groups.flat().includes(index)).map((index) => [index]);
  return { changes, choices: [...groups, ...singles] };
}

/** Returns the text for each subset of the choices that a bit mask selects, or for all subsets. */
function listStates(text, reply, masks?, context?) {
  const { changes, choices } = listChoices(text, reply, context);
  return (masks ?? [...Array(2 ** choices.length).keys()]).map((mask) => {
    const accepted = choices.filter((_, index) => (mask >> (index % 31)) & 1).flat();
    return applyChanges(
      text,
      changes.filter((_, index) => accepted.includes(index)),
    );
  });
}

function isValidFrontMatter(note) {
  const [block] = parseMarkdown(note).blocks;
  return (
    block.kind === "front-matter" && parseDocument(note.slice(block.content.from, block.content.to)).errors.length === 0
  );
}

/** Whether each line with a pipe is a row of a table whose rows have equal cell counts. */
const hasValidTables = (note) =>
  parseMarkdown(note).blocks.every(({ kind, table, from, to }) =>
    table
      ? table.rows.every(({ cells }) => cells.length === table.delimiterRow.cells.length)
      : kind === "front-matter" || !note.slice(from, to).includes("|"),
  );

const PRICES = "| Item | Colour | Price |\n|---|---|---|\n| Tea | green | about 3 euros a box |\n| Rice | white | 4 |";

test("a dropped column is one choice, and a changed number in the table is another", () => {
  const reply = "| Item | Price |\n|---|---|\n| Tea | about 3 euros a crate |\n| Rice | 4 |";
  expect(listStates(PRICES, reply).sort()).toEqual(
    [PRICES, PRICES.replace("box", "crate"), reply, reply.replace("crate", "box")].sort(),
  );
});

test("a column of selected rows is grouped by the table around them", () => {
  const context = { noteBefore: "| Item | Colour |\n|---|---|\n", noteAfter: "\n" };
  const rows = "| Tea leaves | green |\n| Rice grains | white |";
  const reply = "| Tea leaves, green | |\n| Rice grains, white | |";
  expect(
    listStates(rows, reply, undefined, context).filter((state) => !hasValidTables(context.noteBefore + state)),
  ).toEqual([]);
});

test("a list keeps one kind of marker and every verb", () => {
  const list = "- Take 2 eggs from the box\n- Add 3 cups of flour\n- Bake for 20 minutes";
  const reply = "1. Take 3 eggs from the box\n2. Add 2 cups of flour\n3. Bake for 25 minutes";
  for (const state of listStates(list, reply))
    expect(state).toMatch(/^(?:- Take.*\n- Add.*\n- Bake.*|1\. Take.*\n2\. Add.*\n3\. Bake.*)$/);
});

test("a flow list that becomes a block list is one choice, and another property is another", () => {
  const note = "---\npeople: [] # guests\nstatus: draft\n---\nText.";
  const states = listStates(note, "---\npeople: # guests\n  - Ana\nstatus: final\n---\nText.");
  expect(states.filter(isValidFrontMatter)).toHaveLength(4);
});

test("the fences of a new code block are one choice", () => {
  const note = "Run this:\n\nnpm install\nnpm test\n\nThen wait.";
  const reply = "Run this:\n\n```\nnpm install\nnpm test\n```\n\nThen wait.";
  expect(listStates(note, reply)).toEqual([note, reply]);
});

test.each([
  [
    "prose",
    "The first part is long.\n\nThe second part is long.",
    "The first part is short.\n\nThe second part is short.",
  ],
  [
    "dropped items",
    "- Wool socks\n- Boots for the snow\n- Hat\n- Map of the area",
    "- Boots for the snow\n- Map of the area",
  ],
  [
    "dropped rows",
    `${PRICES}\n| Salt | grey | 1 |\n| Oil | gold | 9 |`,
    `${PRICES.replace(/\| Tea.*\n/, "")}\n| Oil | gold | 9 |`,
  ],
])("changes to %s stay independent", (_, text, reply) => {
  expect(listChoices(text, reply).choices).toEqual([[0], [1]]);
});

test("any subset of accepted changes leaves front matter that parses and tables with equal columns", async () => {
  const noteArbitrary = fc
    .tuple(
      frontMatterArbitrary,
      fc.array(fc.oneof(tableArbitrary, fc.constantFrom("Some text.", "- An item")), { maxLength: 3 }),
    )
    .map(([frontMatter, blocks]) => `${frontMatter}\n${blocks.join("\n\n")}`);
  const masksArbitrary = fc.array(fc.noBias(fc.nat()), { minLength: 8, maxLength: 8 });
  const property = fc.property(noteArbitrary, noteArbitrary, masksArbitrary, (note, reply, masks) => {
    expect(
      listStates(note, reply, masks).filter((state) => !isValidFrontMatter(state) || !hasValidTables(state)),
    ).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});
