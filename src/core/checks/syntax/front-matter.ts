import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { findReplacementProblem } from "../../passage/fit/replacement.ts";
import { joinNote } from "../../passage/passage.ts";
import type { Check } from "../check.ts";

/** Reports a result that Replace refuses, because the note's front matter would not parse. */
export const frontMatterCheck: Check = {
  run({ passage, edited, range }) {
    const problem = findReplacementProblem(passage, edited.result.slice(range.result.from, range.result.to));
    if (!problem) return [];
    const bodyStart = range.passage.from + splitFrontMatter(joinNote(passage)).head.length - passage.noteBefore.length;
    const changes = edited.appliedChanges.filter((change) => change.passage.from <= bodyStart);
    return [{ code: problem.code, message: problem.message, changes: changes.map(({ index }) => index) }];
  },
};
