import { getSearchTerm, isContentWord, tokenizeIdentifier, tokenizeText, type SearchTerm } from "./terms.ts";

/** A skill from any source, or an installed plugin. It must be immutable: its terms are cached by object identity. */
export interface Rankable {
  readonly id?: string;
  readonly name: string;
  readonly description: string;
  readonly commands?: readonly { readonly name: string }[];
}

export interface RankedSkill<T> {
  readonly skill: T;
  readonly score: number;
  /** The non-generic words of the request that the skill matches. */
  readonly matched: string[];
  /** The matching commands, best first. A `loose` command shares only generic words with the request. */
  readonly commands: { readonly index: number; readonly loose: boolean }[];
}

const WEIGHT = { name: 5, id: 4, command: 3, description: 2, otherCommand: 1, generic: 0.2, phrase: 2 };
/**
 * The query weight of a capitalized name that no skill contains, where other words weigh 1: a request "with Todoist"
 * needs a skill that is not installed.
 */
const UNKNOWN_NAME_WEIGHT = 4;
export const MIN_SCORE = 1;
/** A request is a sentence or two. Characters past this limit are ignored. */
const MAX_REQUEST_CHARS = 2000;
const MIN_PREFIX_CHARS = 3;

type TermsByStem = ReadonlyMap<string, SearchTerm>;

interface SkillTerms {
  readonly name: TermsByStem;
  readonly alias: TermsByStem;
  readonly description: TermsByStem;
  readonly commands: readonly TermsByStem[];
  readonly allStems: ReadonlySet<string>;
  readonly bigrams: ReadonlySet<string>;
}

const indexByStem = (words: readonly string[]): TermsByStem =>
  new Map(
    words.filter(isContentWord).map((word) => {
      const term = getSearchTerm(word);
      return [term.stem, term];
    }),
  );

/** Returns the pairs of adjacent stems in which at least one term is not generic. */
const listBigrams = (stems: TermsByStem): string[] =>
  [...stems.values()].flatMap((term, index, terms) => {
    const next = terms[index + 1];
    return next && !(term.isGeneric && next.isGeneric) ? `${term.stem} ${next.stem}` : [];
  });

const skillTermsCache = new WeakMap<Rankable, SkillTerms>();

function getSkillTerms(skill: Rankable): SkillTerms {
  const cached = skillTermsCache.get(skill);
  if (cached) return cached;
  const nameWords = tokenizeText(skill.name);
  const name = indexByStem(nameWords);
  const alias = indexByStem([
    ...tokenizeIdentifier(skill.id ?? ""),
    ...tokenizeIdentifier(skill.name),
    nameWords.join(""),
  ]);
  const description = indexByStem(tokenizeText(skill.description));
  const commands = (skill.commands ?? []).map((command) => indexByStem(tokenizeText(command.name)));
  const allStems = new Set([name, alias, description, ...commands].flatMap((stems) => [...stems.keys()]));
  const bigrams = new Set([name, description, ...commands].flatMap(listBigrams));
  const skillTerms = { name, alias, description, commands, allStems, bigrams };
  skillTermsCache.set(skill, skillTerms);
  return skillTerms;
}

/** Joins adjacent words such as "flash cards" or "back up" if `isKnown` accepts the stem of the compound. */
function joinCompounds(words: readonly string[], isKnown: (stem: string) => boolean): string[] {
  const result: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const joined = word + (words[index + 1] ?? "");
    const { stem } = getSearchTerm(joined);
    const isCompound = stem !== getSearchTerm(word).stem && isContentWord(joined) && isKnown(stem);
    result.push(isCompound ? joined : word);
    if (isCompound) index++;
  }
  return result;
}

const sumValues = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

interface RankingQuery {
  readonly stems: TermsByStem;
  /** `rarity` is the normalized inverse document frequency: 1 for a term in one skill, less for a term in several. */
  readonly terms: readonly (SearchTerm & { readonly rarity: number })[];
  readonly bigrams: readonly string[];
  /** The summed weight of the non-generic terms, which is the denominator of a skill's coverage. */
  readonly totalWeight: number;
}

function parseQuery(request: string, documents: readonly SkillTerms[]): RankingQuery {
  const countDocuments = (stem: string) => documents.filter((skillTerms) => skillTerms.allStems.has(stem)).length;
  const stems = indexByStem(joinCompounds(tokenizeText(request), (stem) => countDocuments(stem) > 0));
  const capitalised = request.match(/[\p{L},] \p{Lu}\p{L}*\p{Ll}/gu) ?? [];
  const names = capitalised.flatMap((each) => tokenizeText(each.slice(2)));
  const terms = [...stems.values()].map((term) => ({
    ...term,
    rarity: Math.log(1 + documents.length / (countDocuments(term.stem) || 1)) / Math.log(1 + documents.length),
  }));
  const getQueryWeight = ({ word, stem, isGeneric: generic }: SearchTerm) =>
    generic ? 0 : names.includes(word) && countDocuments(stem) === 0 ? UNKNOWN_NAME_WEIGHT : 1;
  return { stems, terms, bigrams: listBigrams(stems), totalWeight: sumValues(terms.map(getQueryWeight)) };
}

/** The fraction of the terms of `name` that `query` contains: for "table", 1 of Tables and 0.5 of Table of Contents. */
function getQueryCoverage(name: TermsByStem, query: RankingQuery): number {
  const specificTerms = [...name.values()].filter((term) => !term.isGeneric);
  const words = specificTerms.length > 0 ? specificTerms : [...name.values()];
  return words.filter((term) => query.stems.has(term.stem)).length / (words.length || 1);
}

function rankCommands(skillTerms: SkillTerms, query: RankingQuery) {
  const matches = skillTerms.commands
    .map((stems, index) => {
      const shared = query.terms.filter((term) => stems.has(term.stem));
      const value = sumValues(shared.map((term) => (term.isGeneric ? WEIGHT.generic : term.rarity)));
      const loose = shared.every((term) => term.isGeneric);
      return { index, stems, loose, value: value * (1 + getQueryCoverage(stems, query)) };
    })
    .filter(({ value }) => value > 0)
    .sort((a, b) => b.value - a.value || a.stems.size - b.stems.size);
  return matches.every(({ loose }) => loose) ? matches : matches.filter(({ loose }) => !loose);
}

type SkillScore = Omit<RankedSkill<unknown>, "skill">;

/** Scores a query of generic terms only, such as "Create a new note". It must equal a skill or command name. */
function scoreExactMatch(skillTerms: SkillTerms, { terms }: RankingQuery): SkillScore {
  const isExactMatch = (stems: TermsByStem) =>
    stems.size === terms.length && terms.every((term) => stems.has(term.stem));
  const commands = skillTerms.commands.flatMap((stems, index) =>
    terms.length > 1 && isExactMatch(stems) ? { index, loose: false } : [],
  );
  const score = isExactMatch(skillTerms.name) ? WEIGHT.name : commands.length > 0 ? WEIGHT.command : 0;
  return { score, matched: terms.map((term) => term.word), commands };
}

function scoreSkill(skillTerms: SkillTerms, query: RankingQuery): SkillScore {
  const matchedTerms = query.terms.filter((term) => skillTerms.allStems.has(term.stem));
  if (matchedTerms.length === 0) return { score: 0, matched: [], commands: [] };
  if (query.totalWeight === 0) return scoreExactMatch(skillTerms, query);

  const { name, alias, description } = skillTerms;
  const commands = rankCommands(skillTerms, query);
  const bestCommand = commands[0]?.stems;
  const scaleByCoverage = (weight: number, stems: TermsByStem) => (weight * (1 + getQueryCoverage(stems, query))) / 2;
  const getFieldWeight = ({ stem }: SearchTerm) =>
    Math.max(
      name.has(stem) ? scaleByCoverage(WEIGHT.name, name) : alias.has(stem) ? WEIGHT.id : 0,
      bestCommand?.has(stem) ? scaleByCoverage(WEIGHT.command, bestCommand) : 0,
      description.has(stem) ? WEIGHT.description : WEIGHT.otherCommand,
    );
  const wordScore = sumValues(
    matchedTerms.map((term) => (term.isGeneric ? WEIGHT.generic : getFieldWeight(term)) * term.rarity),
  );
  const bigramScore = WEIGHT.phrase * query.bigrams.filter((phrase) => skillTerms.bigrams.has(phrase)).length;

  const matched = matchedTerms.filter((term) => !term.isGeneric);
  let coverage = matched.length / query.totalWeight;
  // Commands contain many words, so a single match in them, with other terms unmatched, is often a coincidence.
  const isTopic = ({ stem }: SearchTerm) => name.has(stem) || alias.has(stem) || description.has(stem);
  if (coverage < 1 && matched.length === 1 && !matched.some(isTopic)) coverage /= 2;
  // Terms after a skill's name, as in "translate into French for Ana", are arguments and need not match.
  const [verb] = query.terms;
  if (verb && !verb.isGeneric && name.has(verb.stem) && getQueryCoverage(name, query) === 1)
    coverage = Math.max(coverage, 0.5);

  return {
    score: (wordScore + bigramScore) * coverage,
    matched: matched.map((term) => term.word),
    commands: commands.map(({ index, loose }) => ({ index, loose })),
  };
}

/**
 * Returns the skills that score at least `minScore` for `request`, best first. Each matched term is weighted by its
 * field and its rarity, and the sum is scaled by the fraction of the request that matched. Ties keep the order of
 * `skills`.
 */
export function rankSkills<T extends Rankable>(
  skills: readonly T[],
  request: string,
  minScore = MIN_SCORE,
): RankedSkill<T>[] {
  const query = parseQuery(request.slice(0, MAX_REQUEST_CHARS), skills.map(getSkillTerms));
  return skills
    .map((skill) => ({ skill, ...scoreSkill(getSkillTerms(skill), query) }))
    .filter(({ score }) => score >= minScore)
    .sort((a, b) => b.score - a.score);
}

/**
 * Treats the last word of `request` as a prefix. Returns `request` with that word replaced by each word of `skills`
 * that completes it, the words of names first.
 */
export function listRequestCompletions(skills: readonly Rankable[], request: string): string[] {
  const text = request.slice(0, MAX_REQUEST_CHARS).trimEnd();
  const lastWord = text.split(/\s/).at(-1) ?? "";
  const words = tokenizeText(lastWord);
  const prefix = words.pop() ?? "";
  if (prefix.length < MIN_PREFIX_CHARS) return [];
  const documents = skills.map(getSkillTerms);
  const completions = [
    ...documents.flatMap(({ name, alias }) => [name, alias]),
    ...documents.flatMap(({ description, commands }) => [description, ...commands]),
  ].flatMap((stems) => [...stems.values()].filter(({ word, isGeneric }) => !isGeneric && word.startsWith(prefix)));
  return [...new Set(completions.map(({ word }) => word))].map(
    (word) => text.slice(0, -lastWord.length) + [...words, word].join(" "),
  );
}
