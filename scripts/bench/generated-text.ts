/** Returns a seeded generator of numbers in [0, 1). */
function createRandom(seed: number): () => number {
  let state = seed * 7919 + 1;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

const SYLLABLES = "ta ri mo ne lu sa ki do ve pa".split(" ");

/** Generates a synthetic word. Short words are far more frequent, as in real prose. */
const generateWord = (random: () => number, vocabularySize: number) =>
  Array.from(String(Math.floor((vocabularySize + 1) ** random())), (digit) => SYLLABLES[Number(digit)]).join("");

/** Generates at least `charCount` characters of paragraphs. If `vocabularySize` exceeds 100, 2% of words are links or numbers. */
export function generateProse(charCount: number, seed: number, vocabularySize = 8000): string {
  const random = createRandom(seed);
  let text = "";
  while (text.length < charCount) {
    const word = generateWord(random, vocabularySize);
    const kind = vocabularySize > 100 ? random() : 1;
    text += kind < 0.01 ? `[[${word}]]` : kind < 0.02 ? Math.floor(random() * 500) : word;
    const gap = random();
    text += gap < 0.012 ? ".\n\n" : gap < 0.07 ? ". " : gap < 0.12 ? ", " : " ";
  }
  return text;
}

/** Simulates copy-editing: about one word in ten starts a short deletion, replacement or insertion. */
export function generateRevision(text: string): string {
  const random = createRandom(text.length);
  const generatePhrase = () => Array.from({ length: 1 + random() * 3 }, () => generateWord(random, 8000)).join(" ");
  const words = text.split(" ");
  const revised: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const edit = random();
    if (edit < 0.07) index += Math.floor(random() * 3);
    else revised.push(words[index] ?? "");
    if (edit > 0.03 && edit < 0.1) revised.push(generatePhrase());
  }
  return revised.join(" ");
}
