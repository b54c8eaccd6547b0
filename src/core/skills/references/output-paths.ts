import { getBaseName, getNameKey } from "../../base/paths.ts";
import { classifyMentionVerb, isInResourceDirectory } from "./mention-intent.ts";
import { findMentions, type FileMention } from "./mentions.ts";

/** Whether `mention` is the next item of a comma-separated list whose previous item is `previous`. */
function continuesList(previous: FileMention, mention: FileMention): boolean {
  const index = mention.before.lastIndexOf(previous.path);
  const gap = mention.before.slice(index + previous.path.length);
  return (
    index >= 0 && /^[^.;:!?]*, (?:and |or )?`?$/.test(gap) && classifyMentionVerb({ ...mention, before: gap }) === null
  );
}

/**
 * Returns a predicate for the paths that a skill writes or gives as examples. What one sentence or the `description`
 * says about a file applies to its other mentions, also by its base name. `absentMentions` are in document order.
 */
export function createOutputMatcher(
  absentMentions: readonly FileMention[],
  description: string,
): (path: string) => boolean {
  const outputs = findMentions(description).filter((mention) => classifyMentionVerb(mention) === "write");
  let previousExample: FileMention | null = null;
  for (const mention of absentMentions) {
    const verb = classifyMentionVerb(mention);
    const isExample: boolean =
      verb === "example" || (previousExample !== null && continuesList(previousExample, mention));
    previousExample = isExample ? mention : null;
    if (isExample || verb === "write") outputs.push(mention);
  }
  const keys = new Set(
    outputs.flatMap(({ path }) => (isInResourceDirectory(path) ? [path] : [path, getBaseName(path)])).map(getNameKey),
  );
  return (path) => keys.has(getNameKey(path));
}
