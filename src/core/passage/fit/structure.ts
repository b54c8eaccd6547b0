import { MARGIN, matchPrefix } from "../../markdown/lines.ts";
import { parseInNote, type TextInNote } from "../../markdown/parser.ts";

/** Lists the blocks and containers of the note, without their text. */
function describeStructure(passage: TextInNote): string {
  const { text, blocks, containers } = parseInNote(passage).document;
  return JSON.stringify([
    containers.map(({ marker }) => text.slice(marker.from, marker.to)),
    blocks.map(({ kind, containers: { length: depth }, level, fence, table }) => [
      kind,
      depth,
      level,
      fence?.isClosed,
      table?.rows.map(({ cells }) => cells.length),
    ]),
  ]);
}

/** Whether `text` has the lines and margins of `passage`, and gives the note the same blocks. It needs no fitting. */
export function hasSameStructure(passage: TextInNote, text: string): boolean {
  const listMargins = (source: string) =>
    source
      .split("\n")
      .map((line) => matchPrefix(MARGIN, line))
      .join("\n");
  return (
    listMargins(text) === listMargins(passage.text) &&
    describeStructure({ ...passage, text }) === describeStructure(passage)
  );
}
