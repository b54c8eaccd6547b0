import type { Segment } from "../../diff/alignment/segments.ts";
import { findCellDelimiters } from "../../markdown/lines.ts";
import type { CheckInput } from "../check-input.ts";
import { findCausingChanges, quoteExcerpt } from "../unmatched-tokens.ts";
import type { SegmentFinding } from "./segment-findings.ts";

function splitCells({ text }: Segment): string[] {
  const starts = [0, ...findCellDelimiters(text).map((offset) => offset + 1)];
  return starts.map((start, index) => text.slice(start, (starts[index + 1] ?? text.length + 1) - 1).trim());
}

/** Reports rows in which a cell became empty, or exchanged its text with a cell of the same column. */
export function findCellDifferences(input: CheckInput): SegmentFinding[] {
  if (input.expectedChanges.has("structure") || input.expectedChanges.has("shorter")) return [];
  const changedCells = input.alignment.blocks.flatMap(({ passage, result }) =>
    passage.flatMap((row, index) => {
      const newRow = result[index];
      if (row.kind !== "row" || newRow?.kind !== "row" || row.text === newRow.text) return [];
      const [cells, newCells] = [splitCells(row), splitCells(newRow)];
      if (row.cellCount !== newRow.cellCount || cells.length !== newCells.length) return [];
      return cells
        .map((before, column) => ({ row, column, before, after: newCells[column] ?? "" }))
        .filter(({ before, after }) => before !== "" && before !== after);
    }),
  );
  const replacements = new Set(changedCells.map(({ column, before, after }) => [column, before, after].join("\n")));
  return changedCells.flatMap(({ row, column, before, after }) => {
    // The numbers check names a figure that moved or is gone.
    if (!/\p{L}/u.test(before)) return [];
    if (after !== "" && !replacements.has([column, after, before].join("\n"))) return [];
    const [code, predicate] = after === "" ? ["cell-lost", "is now empty"] : ["cell-changed", "moved to another row"];
    const message = `A cell of the table row ${quoteExcerpt(input.edited.passage, row)} ${predicate}.`;
    const changes = findCausingChanges(input, "passage", row);
    return [{ side: "passage", span: row, finding: { code, message, changes } }];
  });
}
