import type { Problem } from "../../base/problem.ts";
import type { Check } from "../../checks/check.ts";
import type { Change } from "../../diff/changes.ts";
import type { Passage } from "../../passage/passage.ts";
import type { PromptRules, RunRequest } from "../request.ts";
import type { GenerationResult, ParsedReply, RawReply } from "../result.ts";

/** Everything that depends on the output kind. To add a kind, implement this and list it in `registry.ts`. */
export interface OutputHandler {
  readonly promptRules: PromptRules;
  /** Called once for each reply, including an unfinished or failed one. */
  parseReply(request: RunRequest, reply: RawReply): ParsedReply;
  /** Converts `typedText`, which the user entered in place of `parsedText`, to the form that `parseReply` returns. */
  parseEdit(passage: Passage, parsedText: string, typedText: string): string;
  /**
   * Divides `text` into the segments that are accepted or rejected singly, as insertions into an empty passage. Null if
   * `text` is a version of the passage, which is reviewed as a diff.
   */
  readonly splitText: ((text: string) => readonly string[]) | null;
  readonly checks: readonly Check[];
  /** In display order. `getMainAction` chooses among them. */
  readonly actions: readonly OutputAction[];
}

/** The input of an action. */
export interface ReviewedOutput {
  /** The passage as it was when the run started. */
  readonly passage: Passage;
  readonly generation: GenerationResult;
  /** `generation.text` after the user's edits and rejected changes. */
  readonly text: string;
}

/** The passage at the moment of a write. `from` and `to` are offsets in `noteText`. */
export interface PassageLocation {
  readonly noteText: string;
  readonly from: number;
  readonly to: number;
  readonly passage: Passage;
}

export type OutputActionId = "copy" | "insertBelow" | "insertAbove" | "insertTop" | "replace" | "mergeProperties";

export type OutputAction = CopyAction | WriteAction;

export interface CopyAction {
  readonly id: OutputActionId;
  readonly label: string;
  readonly effect: "copy";
  getText(output: ReviewedOutput): string;
}

export interface WriteAction {
  readonly id: OutputActionId;
  readonly label: string;
  /** `replace` overwrites the passage and requires it to be unchanged. `insert` leaves it as it is. */
  readonly effect: "replace" | "insert";
  /** Returns the reason why `output` must not be written, or null. */
  findProblem?(output: ReviewedOutput): Problem | null;
  /** The action needs a `noteText` that includes the front matter. */
  readonly editsFrontMatter?: boolean;
  /** Like `findProblem`, for a reason that depends on the note at the moment of the write. */
  findConflict?(output: ReviewedOutput, location: PassageLocation): Problem | null;
  /** Returns a change against `location.noteText`. */
  createChange(output: ReviewedOutput, location: PassageLocation): Change;
}
