import { createInterner } from "../base/interner.ts";
import { alignTokens } from "./align.ts";
import type { Change } from "./changes.ts";
import { mergeIntoPhrases } from "./phrases.ts";
import { tokenizeText } from "./words.ts";

/** Tokens `a` to `aEnd` of the passage are replaced by tokens `b` to `bEnd` of the reply. */
interface TokenEdit {
  a: number;
  aEnd: number;
  b: number;
  bEnd: number;
}

/**
 * Maps tokens to the integer keys that are aligned. Spaces are skipped, since matching them would fragment the diff.
 * The first token of a line has a distinct key, so that a new heading is not aligned with the line below it.
 */
function encodeTokens(tokens: readonly string[], getId: (key: string) => number) {
  const keys: number[] = [];
  const tokenIndices: number[] = [];
  tokens.forEach((token, index) => {
    if (token[0] === " ") return;
    const key = token !== "\n" && (index === 0 || tokens[index - 1] === "\n") ? `\n${token}` : token;
    keys.push(getId(key));
    tokenIndices.push(index);
  });
  return { keys, tokenIndices };
}

function findTokenEdits(oldTokens: readonly string[], newTokens: readonly string[]): TokenEdit[] {
  const getId = createInterner();
  const left = encodeTokens(oldTokens, getId);
  const right = encodeTokens(newTokens, getId);
  const edits: TokenEdit[] = [];
  let a = 0;
  let b = 0;
  const advanceTo = (aMatch: number, bMatch: number) => {
    let aEnd = aMatch;
    let bEnd = bMatch;
    for (; a < aEnd && b < bEnd && oldTokens[aEnd - 1] === newTokens[bEnd - 1]; aEnd--) bEnd--;
    for (; a < aEnd && b < bEnd && oldTokens[a] === newTokens[b]; a++) b++;
    if (a < aEnd || b < bEnd) edits.push({ a, aEnd, b, bEnd });
    a = aMatch + 1;
    b = bMatch + 1;
  };
  for (const pair of alignTokens(left.keys, right.keys))
    advanceTo(left.tokenIndices[pair[0]] ?? 0, right.tokenIndices[pair[1]] ?? 0);
  advanceTo(oldTokens.length, newTokens.length);
  return edits;
}

const scoreBoundary = (token = "\n") => (token === "\n" ? 3 : token[0] === " " ? 1 : 0);

/** Shifts an insertion or deletion with several equivalent positions to the best boundary: `b⏎- ` becomes `- b⏎`. */
function slideEdit(
  edit: TokenEdit,
  minIndex: number,
  oldTokens: readonly string[],
  newTokens: readonly string[],
): TokenEdit {
  if (edit.a < edit.aEnd && edit.b < edit.bEnd) return edit;
  const [tokens, from, to] = edit.a < edit.aEnd ? [oldTokens, edit.a, edit.aEnd] : [newTokens, edit.b, edit.bEnd];
  const scoreShift = (shift: number) =>
    Math.max(scoreBoundary(tokens[from - shift - 1]), scoreBoundary(tokens[from - shift])) +
    Math.max(scoreBoundary(tokens[to - shift - 1]), scoreBoundary(tokens[to - shift]));
  let bestShift = 0;
  for (let shift = 1; shift <= edit.a - minIndex && tokens[from - shift] === tokens[to - shift]; shift++) {
    if (scoreShift(shift) > scoreShift(bestShift)) bestShift = shift;
  }
  return { a: edit.a - bestShift, aEnd: edit.aEnd - bestShift, b: edit.b - bestShift, bEnd: edit.bEnd - bestShift };
}

/**
 * Accepting every change gives `reply`, and rejecting every change gives `passage`. No change splits a word or an
 * emoji.
 */
export function diffWords(passage: string, reply: string): Change[] {
  if (passage === reply) return [];
  const tokenCache = new Map<string, readonly string[]>();
  const oldTokens = tokenizeText(passage, tokenCache);
  const newTokens = tokenizeText(reply, tokenCache);
  const offsets = new Int32Array(oldTokens.length + 1);
  for (let index = 0; index < oldTokens.length; index++)
    offsets[index + 1] = (offsets[index] ?? 0) + (oldTokens[index]?.length ?? 0);

  const changes: Change[] = [];
  let minIndex = 0;
  for (const edit of findTokenEdits(oldTokens, newTokens)) {
    const { a, aEnd, b, bEnd } = slideEdit(edit, minIndex, oldTokens, newTokens);
    minIndex = aEnd;
    changes.push({ from: offsets[a] ?? 0, to: offsets[aEnd] ?? 0, insert: newTokens.slice(b, bEnd).join("") });
  }
  return mergeIntoPhrases(passage, changes);
}
