/** Keeps a note's front matter one block between its two fences. */
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { findLineEnd, trimLines } from "../../markdown/lines.ts";
import { getPassageSpan, joinNote, type Passage } from "../passage.ts";
import { parseProperties } from "../properties.ts";

const YAML_CODE_BLOCK = /^```ya?ml\n([^`]*)```(?=\n|$)/;

/**
 * Restores the selected fences that `result` omits. If the passage continues into the body and `result` has only the
 * body, all the selected front matter is restored. `passage` has no outer blank lines.
 */
export function restoreFrontMatter(passage: Passage, result: string): string {
  const doc = joinNote(passage);
  const { from, to } = getPassageSpan(passage);
  const properties = from < splitFrontMatter(doc).head.length ? parseProperties(doc) : null;
  if (!properties || (from >= properties.from && to <= properties.to)) return result;
  const opening = doc.slice(from, Math.min(to, properties.from));
  const closing = doc.slice(Math.max(from, properties.to - 1), Math.min(to, properties.bodyStart));
  const hasBody = to > properties.bodyStart;
  const withFrontMatter = hasBody ? doc.slice(from, properties.bodyStart) + result : result;
  // No YAML is selected, so a later `---` in `result` is a rule in the body.
  if (from >= properties.to) return result.startsWith(closing.trimEnd()) ? result : withFrontMatter;

  const hasFences = (text: string) => {
    const changedDoc = passage.noteBefore + text + passage.noteAfter;
    const headLength = splitFrontMatter(changedDoc).head.trimEnd().length;
    return headLength > 1 && (to <= properties.to || headLength <= findLineEnd(changedDoc, from + text.length));
  };
  const candidates = [
    result,
    result.replace(YAML_CODE_BLOCK, (_, yaml: string) => `${opening}${yaml}---`),
    ...(hasBody ? [] : [result + closing, opening + result, opening + result + closing]),
  ];
  const opened = opening + result;
  const isOpenedValid = hasFences(opened) && parseProperties(opened + passage.noteAfter)?.error === null;
  return candidates.find(hasFences) ?? (isOpenedValid ? opened : withFrontMatter);
}

/**
 * Separates front matter that starts `reply` if `passage` has none and does not start the note. There it would be a
 * second block, or a rule and a heading.
 */
export function splitAddedFrontMatter(passage: Passage, reply: string): { frontMatter: string; text: string } {
  const isMarkdownBody = passage.blockContext === "blocks" && passage.noteBefore.trim() !== "";
  const properties = isMarkdownBody && !passage.text.trimStart().startsWith("---") && parseProperties(reply);
  return properties && properties.error === null && properties.values.length > 0
    ? { frontMatter: reply.slice(0, properties.bodyStart).trim(), text: trimLines(reply.slice(properties.bodyStart)) }
    : { frontMatter: "", text: reply };
}
