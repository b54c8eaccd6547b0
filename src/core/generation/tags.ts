/**
 * Returns `name`, with a numeric suffix if any of `texts` contains that tag, so that user text cannot close its
 * wrapper.
 */
export function findUnusedTag(name: string, ...texts: readonly string[]): string {
  const pattern = new RegExp(`</?(${name}(?:-\\d+)?)>`, "gi");
  const usedTags = new Set(
    texts.flatMap((text) => Array.from(text.matchAll(pattern), (match) => match[1]?.toLowerCase())),
  );
  let tag = name;
  for (let suffix = 2; usedTags.has(tag); suffix++) tag = `${name}-${suffix}`;
  return tag;
}

export const wrapInTag = (tag: string, text: string): string => `<${tag}>\n${text}\n</${tag}>`;
