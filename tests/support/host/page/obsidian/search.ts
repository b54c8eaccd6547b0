/** Scores are negative and the best is nearest to zero, as in the app. The exact values differ from Obsidian's. */

function scoreMatches(matches, text) {
  if (matches.length === 0) return { score: 0, matches };
  const spread = matches.at(-1)[1] - matches[0][0];
  return { score: -(matches.length - 1) - spread / 100 - matches[0][0] / 1000 - text.length / 10_000, matches };
}

function addMatch(matches, from, to) {
  if (matches.length > 0 && matches.at(-1)[1] >= from) matches.at(-1)[1] = Math.max(to, matches.at(-1)[1]);
  else matches.push([from, to]);
}

function matchInOrder(pieces, text) {
  const matches = [];
  for (const piece of pieces) {
    const index = text.indexOf(piece, matches.at(-1)?.[1] ?? 0);
    if (index < 0) return null;
    addMatch(matches, index, index + piece.length);
  }
  return scoreMatches(matches, text);
}

const splitQuery = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

export function prepareFuzzySearch(query) {
  const words = splitQuery(query);
  const letters = [...words.join("")];
  return (text) => matchInOrder(words, text.toLowerCase()) ?? matchInOrder(letters, text.toLowerCase());
}

export const prepareSimpleSearch = (query) => (text) => {
  const found = splitQuery(query).map((word) => [text.toLowerCase().indexOf(word), word.length]);
  if (found.some(([index]) => index < 0)) return null;
  const matches = [];
  for (const [index, length] of found.sort((a, b) => a[0] - b[0])) addMatch(matches, index, index + length);
  return scoreMatches(matches, text);
};

export const sortSearchResults = (results) => void results.sort((a, b) => b.match.score - a.match.score);

export function renderMatches(el, text, matches, offset = 0) {
  let renderedLength = 0;
  for (const match of matches ?? []) {
    const [from, to] = match.map((index) => Math.max(renderedLength, Math.min(text.length, index + offset)));
    if (from === to) continue;
    el.appendText(text.slice(renderedLength, from));
    el.createSpan({ cls: "suggestion-highlight", text: text.slice(from, to) });
    renderedLength = to;
  }
  el.appendText(text.slice(renderedLength));
}

export const renderResults = (el, text, found, offset) => renderMatches(el, text, found?.matches, offset);
