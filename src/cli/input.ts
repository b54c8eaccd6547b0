import { createFailure, createSuccess, getErrorMessage, type Result } from "../core/base/problem.ts";
import { createTooLargeFailure, MAX_PASSAGE_CHARS } from "../core/passage/passage.ts";
import type { Terminal } from "./terminal.ts";

/** Upper bound on the UTF-8 size of `MAX_PASSAGE_CHARS` characters. Reading stops beyond it. */
const MAX_INPUT_BYTES = 4 * MAX_PASSAGE_CHARS;

/** Reads `file`, or standard input if `file` is null, as UTF-8. A BOM is preserved. The default limit is one passage. */
export async function readInput(terminal: Terminal, file: string | null, maxBytes?: number): Promise<Result<string>> {
  const name = file ?? "Standard input";
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let [text, byteCount] = ["", 0];
  try {
    const stream = file === null ? terminal.openStdin?.() : (await terminal.node.fs.open(file)).createReadStream();
    if (!stream) return createFailure("usage", "Name a file, or pipe the text in. See skill-runner --help.");
    for await (const chunk of stream as AsyncIterable<Uint8Array>) {
      byteCount += chunk.length;
      if (byteCount > (maxBytes ?? MAX_INPUT_BYTES)) {
        return maxBytes === undefined
          ? createTooLargeFailure()
          : createFailure("too-large", `${name} is over ${maxBytes.toLocaleString("en")} bytes. Split it.`);
      }
      text += decoder.decode(chunk, { stream: true });
    }
    text += decoder.decode();
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_ENCODING_INVALID_ENCODED_DATA") {
      return createFailure("unreadable", `${name} could not be read: ${getErrorMessage(error)}`, file ?? undefined);
    }
    text = "\0";
  }
  return text.includes("\0")
    ? createFailure("not-utf-8", `${name} is not UTF-8 text. Save it as UTF-8.`, file ?? undefined)
    : createSuccess(text);
}
