/**
 * Returns a function that numbers distinct strings from 0, in order of first use. For many short, newly sliced strings
 * it is over twice as fast as a `Map` of strings, whose hash function is a call into the engine's runtime.
 */
export function createInterner(): (text: string) => number {
  const texts: string[] = [];
  const idsByHash = new Map<number, number>();
  const collidedIds = new Map<string, number>();
  return (text) => {
    let hash = 0;
    for (let index = 0; index < text.length; index++)
      hash = (Math.imul(hash, 65599) + text.charCodeAt(index)) & 0x3fffffff;
    const id = idsByHash.get(hash);
    if (id === undefined) idsByHash.set(hash, texts.length);
    else if (texts[id] === text) return id;
    else {
      const collidedId = collidedIds.get(text);
      if (collidedId !== undefined) return collidedId;
      collidedIds.set(text, texts.length);
    }
    return texts.push(text) - 1;
  };
}
