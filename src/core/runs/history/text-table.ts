/** JSON in which each long string occurs once. A run repeats its passage and its results in many fields. */
import * as z from "zod/mini";

const MIN_INTERNED_CHARS = 40;
const REFERENCE_PREFIX = "#";

/** Serializes `{ version, data, texts }`. A string `#n` in `data` stands for `texts[n]`. */
export function serializeWithTextTable(version: number, data: unknown): string {
  const indicesByText = new Map<string, number>();
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (typeof value !== "string" || (value.length < MIN_INTERNED_CHARS && !value.startsWith(REFERENCE_PREFIX)))
      return value;
    if (!indicesByText.has(value)) indicesByText.set(value, indicesByText.size);
    return `${REFERENCE_PREFIX}${indicesByText.get(value)}`;
  });
  return `{"version":${version},"data":${json},"texts":${JSON.stringify([...indicesByText.keys()])}}`;
}

function expandReferences(value: unknown, texts: readonly string[]): unknown {
  if (typeof value === "string") return value.startsWith(REFERENCE_PREFIX) ? texts[Number(value.slice(1))] : value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => expandReferences(item, texts));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expandReferences(item, texts)]));
}

/** Parses the output of `serializeWithTextTable` to its `data`. */
export const createTextTableSchema = <T>(version: number, dataSchema: z.ZodMiniType<T>): z.ZodMiniType<T> =>
  z.pipe(
    z.pipe(
      z.object({ version: z.literal(version), data: z.unknown(), texts: z.array(z.string()) }),
      z.transform(({ data, texts }) => expandReferences(data, texts)),
    ),
    dataSchema,
  );
