/**
 * Names the notes that a run sends as read-only material. A `SourceLink` results only from an act of the user: no
 * request, skill or reply is ever searched for links, so an instruction that quotes a model sends no note.
 */
import { getNameKey, removeMarkdownExtension } from "../../base/paths.ts";
import { parseLink } from "../../markdown/links/note-link.ts";
import type { MarkdownSpan } from "../../markdown/nodes.ts";
import { findSpans, parseInNote, parseMarkdown } from "../../markdown/parser.ts";
import { findSpanAt } from "../../markdown/spans.ts";
import { findPrivateRanges } from "../../markdown/unpaired-marks.ts";
import type { Passage } from "../../passage/passage.ts";
import { getSkillPreference, type SkillSettings } from "../../skills/settings.ts";
import type { Skill } from "../../skills/skill.ts";
import { getTextAbove } from "../prompt/note-context.ts";

/**
 * - typed: in an instruction, a follow-up or `--source`.
 * - passage: a link of the passage that the user selected.
 * - standing: attached to the skill in the settings.
 * - text-above: the note's text above an empty passage.
 */
export type SourceOrigin = "typed" | "passage" | "standing" | "text-above";

export interface SourceLink {
  /** `Note`, `Note#Heading` or `Note#^block`. Empty for the text above. */
  readonly link: string;
  readonly origin: SourceOrigin;
}

export const TEXT_ABOVE_LINK: SourceLink = { link: "", origin: "text-above" };

const URL_SCHEME = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;

export const getLinkLabel = ({ link, origin }: SourceLink): string => (origin === "text-above" ? "Text above" : link);

/** Equal for links that differ only in letter case or by `.md`. */
export const getSourceKey = ({ link }: SourceLink): string =>
  getNameKey(link.replace(/^[^#]*/, removeMarkdownExtension));

/** Keeps the first of equal links, and only the fields of a `SourceLink`. */
export function deduplicateLinks(links: readonly SourceLink[]): SourceLink[] {
  const linksByKey = new Map<string, SourceLink>();
  for (const { link, origin } of links) {
    const key = getSourceKey({ link, origin });
    if (!linksByKey.has(key)) linksByKey.set(key, { link, origin });
  }
  return [...linksByKey.values()];
}

const isNoteLink = ({ kind, target = "" }: MarkdownSpan): boolean =>
  kind === "wikilink" || kind === "embed" || ((kind === "link" || kind === "image") && !URL_SCHEME.test(target));

/** Skips the links in the comments of `text`. */
function collectLinks(text: string, spans: readonly MarkdownSpan[], origin: SourceOrigin): SourceLink[] {
  const privateRanges = findPrivateRanges(text);
  const links = spans
    .filter((span) => isNoteLink(span) && !findSpanAt(privateRanges, span.from + 1))
    .map(({ from, to }) => parseLink(text.slice(from, to).replace(/^!/, "")))
    .map(({ target, subpath }) => ({ link: subpath ? `${target}#${subpath}` : target, origin }));
  return deduplicateLinks(links.filter(({ link }) => link !== ""));
}

/** The links of `typedText`, outside code and comments. Pass only text that the user typed, never a built instruction. */
export const parseTypedLinks = (typedText: string): SourceLink[] =>
  collectLinks(typedText, findSpans(parseMarkdown(typedText, { isBody: true })), "typed");

/** What a run on `passage` may offer: its links and embeds, or the text above it if it is empty. */
export function listOfferedLinks(passage: Passage): SourceLink[] {
  if (passage.text.trim() === "") return getTextAbove(passage).trim() ? [TEXT_ABOVE_LINK] : [];
  if (!passage.text.includes("[")) return [];
  const { document, range } = parseInNote(passage);
  const spans = findSpans(document, range).filter(({ from, to }) => from >= range.from && to <= range.to);
  return collectLinks(document.text, spans, "passage");
}

export const listStandingLinks = ({ name }: Skill, settings: SkillSettings): SourceLink[] =>
  getSkillPreference(settings, name).sources.map((link) => ({ link, origin: "standing" }));

/**
 * What choosing `skill` sends: the notes that the user attached to it, and for the built-in `continue` the text above an
 * empty passage. No field of a skill's file has an effect here.
 */
export function listDefaultLinks(skill: Skill | null, settings: SkillSettings, passage: Passage): SourceLink[] {
  if (!skill) return [];
  const standingLinks = listStandingLinks(skill, settings);
  const continuesText = skill.source === "built-in" && skill.name === "continue" && passage.text.trim() === "";
  return continuesText ? [...standingLinks, ...listOfferedLinks(passage)] : standingLinks;
}
