import type { Canvas } from "../../generation/outputs/document/canvas.ts";
import { closeOpenFence } from "../../generation/outputs/document/insert.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";

/** Appends a paragraph with `link` to the note `text`. */
export function appendSourceLink(text: string, link: string): string {
  const { head, body } = splitFrontMatter(text.trimEnd());
  return `${head}${closeOpenFence(body)}\n\nSource: ${link}\n`;
}

const SOURCE_CARD = { width: 400, height: 200 };
const SOURCE_CARD_GAP = 80;

/** Adds a card for the note at `path` below the other cards of the valid canvas `text`, unless it has one. */
export function appendSourceCard(text: string, path: string): string {
  // The schema's output would lack the fields that it does not know.
  const canvas = JSON.parse(text) as Pick<Canvas, "nodes"> & Partial<Canvas>;
  const { nodes } = canvas;
  if (nodes.some((node) => node.type === "file" && node.file === path)) return text;
  const ids = new Set([...nodes, ...(canvas.edges ?? [])].map(({ id }) => id));
  let id = "source";
  for (let number = 2; ids.has(id); number++) id = `source-${number}`;
  const x = nodes.length > 0 ? Math.min(...nodes.map((node) => node.x)) : 0;
  const y = nodes.length > 0 ? Math.max(...nodes.map((node) => node.y + node.height)) + SOURCE_CARD_GAP : 0;
  const card = { id, type: "file", file: path, x, y, ...SOURCE_CARD };
  return `${JSON.stringify({ ...canvas, nodes: [...nodes, card] }, null, "\t")}\n`;
}
