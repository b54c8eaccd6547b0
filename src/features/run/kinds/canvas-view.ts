import type { Canvas } from "../../../core/generation/outputs/document/canvas.ts";
import { renderMarkdown } from "../../components/markdown-view.ts";

type CanvasNode = Canvas["nodes"][number];

const MARGIN_PX = 20;

function renderNode(svg: SVGElement, node: CanvasNode): void {
  const { x, y, width, height } = node;
  const card = createDiv({ cls: ["skill-runner-canvas-card", `is-${node.type}`] });
  const attr = { x, y, width: Math.max(0, width), height: Math.max(0, height) };
  svg.createSvg("foreignObject", { attr }).append(card);
  if (node.type === "text") renderMarkdown(card, node.text);
  else card.setText(node.type === "file" ? node.file : node.type === "link" ? node.url : (node.label ?? ""));
}

/** Draws the cards and edges of `canvas` to scale. A file card shows its path and a link card its URL: neither loads. */
export function renderCanvas(parent: HTMLElement, { nodes, edges }: Canvas): void {
  if (nodes.length === 0) return;
  const getMinimum = (getValue: (node: CanvasNode) => number) =>
    nodes.reduce((minimum, node) => Math.min(minimum, getValue(node)), Infinity) - MARGIN_PX;
  const [left, top] = [getMinimum(({ x }) => x), getMinimum(({ y }) => y)];
  const [right, bottom] = [-getMinimum(({ x, width }) => -x - width), -getMinimum(({ y, height }) => -y - height)];
  const [width, height] = [Math.max(1, right - left), Math.max(1, bottom - top)];
  const svg = parent.createSvg("svg", {
    cls: "skill-runner-canvas",
    attr: { viewBox: `${left} ${top} ${width} ${height}`, width, height },
  });
  const centers = new Map(nodes.map((node) => [node.id, { x: node.x + node.width / 2, y: node.y + node.height / 2 }]));
  for (const node of nodes) if (node.type === "group") renderNode(svg, node);
  for (const { fromNode, toNode, label } of edges) {
    const [from, to] = [centers.get(fromNode), centers.get(toNode)];
    if (!from || !to) continue;
    svg.createSvg("line", { attr: { x1: from.x, y1: from.y, x2: to.x, y2: to.y } });
    if (label) svg.createSvg("text", { attr: { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 } }).append(label);
  }
  for (const node of nodes) if (node.type !== "group") renderNode(svg, node);
}
