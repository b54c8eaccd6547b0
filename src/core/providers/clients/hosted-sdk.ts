/** What the OpenAI and Anthropic clients share. */

/** Ends the listing on a server that always reports another page. */
const MAX_MODELS = 5000;

export const isJsonResponse = (response: Response): boolean =>
  /\bjson\b/.test(response.headers.get("content-type") ?? "");

/** The entries of all pages, unique by `id`. Stops at the first page that adds no entry. */
export async function collectModelEntries<ModelEntry extends { readonly id: string }>(
  pages: AsyncIterable<{ readonly data: readonly ModelEntry[] }>,
): Promise<ModelEntry[]> {
  const entries = new Map<string, ModelEntry>();
  for await (const page of pages) {
    const previousCount = entries.size;
    for (const entry of page.data) entries.set(entry.id, entry);
    if (entries.size === previousCount || entries.size >= MAX_MODELS) break;
  }
  return [...entries.values()];
}
