import { createError, getErrorMessage } from "../../core/base/problem.ts";
import { notifyProblems, showNotice } from "./notices.ts";

/** Writes `text` to the clipboard, and reports the outcome in a notice. */
export async function copyText(text: string): Promise<void> {
  try {
    await activeWindow.navigator.clipboard.writeText(text);
    showNotice("Copied.");
  } catch (error) {
    notifyProblems([createError("not-copied", `The text could not be copied: ${getErrorMessage(error)}`)]);
  }
}
