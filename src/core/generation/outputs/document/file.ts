/** The file that a document is saved as. */
import { createSuccess, type Problem, type Result } from "../../../base/problem.ts";
import { parseMarkdown } from "../../../markdown/parser.ts";
import { parseBase, isBaseSource } from "./base.ts";
import { parseCanvas, isCanvasSource } from "./canvas.ts";

export interface DocumentFile {
  readonly extension: "md" | "canvas" | "base";
  /** Ends with a line break. A canvas or a base has no fence. */
  readonly content: string;
  /** The text of the document's first heading, or "". It may have characters that a file name cannot. */
  readonly title: string;
  /** The text around a canvas or a base, which `content` omits. */
  readonly commentary: string;
  /** Why `content` is no valid file of its type and must not be saved, or null. */
  readonly problem: Problem | null;
}

function detectExtension(source: string, fenceInfo = ""): DocumentFile["extension"] {
  if (fenceInfo === "canvas" || isCanvasSource(source)) return "canvas";
  return fenceInfo === "base" || isBaseSource(source) ? "base" : "md";
}

const VALIDATORS: Record<DocumentFile["extension"], (source: string) => Result<unknown>> = {
  md: createSuccess,
  canvas: parseCanvas,
  base: parseBase,
};

/** The lines from the first that opens an object to the last that closes one. */
function findUnfencedCanvas(text: string) {
  const [from, to] = [text.search(/^\{/m), text.lastIndexOf("\n}") + 2];
  const source = text.slice(from, to);
  return from >= 0 && isCanvasSource(source) ? ({ extension: "canvas", source, from, to } as const) : null;
}

/** `text` is a canvas or a base if all of it is one, or exactly one of its code blocks. */
export function parseDocumentFile(text: string): DocumentFile {
  const { blocks } = parseMarkdown(text);
  const heading = blocks.find(({ kind }) => kind === "heading");
  const title = heading ? text.slice(heading.content.from, heading.content.to).trim() : "";
  function createFile(extension: DocumentFile["extension"], source: string, commentary = ""): DocumentFile {
    const validation = VALIDATORS[extension](source);
    const problem = validation.ok ? null : validation.problem;
    return { extension, content: `${source.trimEnd()}\n`, title, commentary, problem };
  }
  const candidates = blocks.flatMap(({ fence, content, from, to }) => {
    const source = text.slice(content.from, content.to).replace(/^\n/, "");
    const info = fence?.info.trim().toLowerCase();
    const extension = fence ? detectExtension(source, info) : "md";
    // Obsidian renders a `base` block in a note, so beside a heading it is part of that note.
    return extension === "md" || (info === "base" && heading) ? [] : [{ extension, source, from, to }];
  });
  const [block = findUnfencedCanvas(text)] = candidates;
  if (candidates.length > 1) return createFile("md", text);
  if (!block) return createFile(detectExtension(text), text);
  const commentary = [text.slice(0, block.from).trim(), text.slice(block.to).trim()].filter(Boolean).join("\n\n");
  return createFile(block.extension, block.source, commentary);
}
