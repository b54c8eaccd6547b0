import type { Change } from "../../diff/changes.ts";
import type { Passage } from "../../passage/passage.ts";
import type { ExpectedChange } from "../../skills/expected-changes.ts";

/** The fields of `RunInput` that a rule may read. */
export interface RejectionContext {
  readonly passage: Passage;
  readonly expectedChanges: readonly ExpectedChange[];
  readonly instruction?: string;
  readonly protectedTerms?: readonly string[];
}

/** Changes that start rejected, and the reason that the user sees. The user can accept them. */
export interface DefaultRejection {
  readonly code: string;
  readonly message: string;
  /** Ascending indices of changes. */
  readonly changes: readonly number[];
}

/** Both functions are pure: a reason is derived again whenever it is shown, and is never stored. */
export interface RejectionRule {
  /** If no rule is enabled, no diff is computed. */
  isEnabled(context: RejectionContext): boolean;
  /** `changes` are against `context.passage.text`. Those at `rejectedIndices` already start rejected. */
  findRejections(
    context: RejectionContext,
    changes: readonly Change[],
    rejectedIndices: ReadonlySet<number>,
  ): readonly DefaultRejection[];
}
