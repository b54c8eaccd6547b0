import { createWarning, type Problem } from "../base/problem.ts";
import type { MarkdownOptions } from "../markdown/parser.ts";
import { findUnpairedMarks, removePrivateText } from "../markdown/unpaired-marks.ts";

/** Removes the `%%` comments of a skill's file. An unclosed one hides text after it, which is reported. */
export function removeFileComments(
  text: string,
  path: string,
  options?: MarkdownOptions,
): { text: string; problems: Problem[] } {
  const message = `${path} has a %% that is never closed, so text after it is not sent. Close the comment, or put the %% in backticks.`;
  return {
    text: removePrivateText(text, options),
    problems: findUnpairedMarks(text, options).length > 0 ? [createWarning("unclosed-comment", message, path)] : [],
  };
}
