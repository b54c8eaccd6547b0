import { PROTECTED_TERM_RULE } from "./protected-terms.ts";
import type { RejectionRule } from "./rule.ts";

/** The rules by which a change of a rewrite starts rejected. A change gets the reason of the first that applies. */
export const REJECTION_RULES: readonly RejectionRule[] = [PROTECTED_TERM_RULE];
