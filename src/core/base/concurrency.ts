/** High enough to saturate a disk, and far below any platform's limit of open files. */
const MAX_CONCURRENCY = 64;

/** Maps `items` with at most `MAX_CONCURRENCY` calls of `mapItem` pending. The results keep the order of `items`. */
export async function mapConcurrently<T, R>(items: readonly T[], mapItem: (item: T) => Promise<R>): Promise<R[]> {
  const results = new Array<R>(items.length);
  const queue = items.entries();
  const runWorker = async () => {
    for (const [index, item] of queue) results[index] = await mapItem(item);
  };
  await Promise.all(items.slice(0, MAX_CONCURRENCY).map(runWorker));
  return results;
}
