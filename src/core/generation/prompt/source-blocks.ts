import type { NoteSource } from "../sources/load-sources.ts";
import { findUnusedTag, wrapInTag } from "../tags.ts";

/** One paragraph of the prompt for each source that is sent. The text above comes last, next to the passage. */
export function formatSourceBlocks(sources: readonly NoteSource[]): string[] {
  const sentSources = sources.filter(({ problem }) => problem === null);
  const tag = findUnusedTag("source", ...sentSources.flatMap(({ link, text }) => [link, text]));
  const notes = sentSources.filter(({ origin }) => origin !== "text-above");
  const textAbove = sentSources.filter(({ origin }) => origin === "text-above");
  return [
    ...notes.map(({ link, text }) => `The writer's note [[${link}]], to read only:\n${wrapInTag(tag, text)}`),
    ...textAbove.map(({ text }) => `The text that yours will follow, to read only:\n${wrapInTag(tag, text)}`),
  ];
}
