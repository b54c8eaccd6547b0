import { createError, type Problem } from "../../base/problem.ts";

/**
 * An export could only guess whether the text after an unpaired `%%` is private. The message gives `location` and
 * never that text, because MCP clients receive it.
 */
export const createUnclosedCommentError = (location: string, notePath: string): Problem =>
  createError(
    "unclosed-comment",
    `The %% in ${location} is never closed. Close the comment, or put the %% in backticks.`,
    notePath,
  );
