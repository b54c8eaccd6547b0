import { decodeUtf8, encodeUtf8 } from "../../base/bytes.ts";
import { isMarkdownPath } from "../../base/paths.ts";
import { createInfo, type Problem } from "../../base/problem.ts";
import { decodeFileText } from "../../filesystem/file-system.ts";
import { getLineNumber } from "../../markdown/lines.ts";
import { removeComments } from "../../markdown/parser.ts";
import { findUnpairedMarks } from "../../markdown/unpaired-marks.ts";
import { createUnclosedCommentError } from "../notes/unclosed-comment.ts";

/** Removes the `%%` comments of the supporting file `path`, if it is Markdown. After an error, `bytes` are unchanged. */
export function removeSupportingComments(
  path: string,
  bytes: Uint8Array<ArrayBuffer>,
  notePath: string,
): { bytes: Uint8Array<ArrayBuffer>; problems: Problem[] } {
  const text = isMarkdownPath(path) ? decodeUtf8(bytes) : "";
  const [mark] = findUnpairedMarks(text);
  if (mark !== undefined) {
    const location = `line ${getLineNumber(text, mark)} of the supporting file ${path}`;
    return { bytes, problems: [createUnclosedCommentError(location, notePath)] };
  }
  const publicText = removeComments(text);
  if (publicText === text) return { bytes, problems: [] };
  const decoded = decodeFileText(bytes, path);
  if (!decoded.ok) return { bytes, problems: [{ ...decoded.problem, path: notePath }] };
  const message = `The %% comments of the supporting file ${path} are not exported.`;
  return { bytes: encodeUtf8(publicText), problems: [createInfo("comments-left-out", message, notePath)] };
}
