/** Creates a scripted reply that streams `text`, then stays pending until `release` is called. */
export function createDeferredReply(text: string) {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { script: { text, until: promise }, release: resolve };
}
