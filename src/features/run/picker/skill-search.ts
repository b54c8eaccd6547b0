import { prepareFuzzySearch, type SearchResult } from "obsidian";
import { countWords } from "../../../core/diff/words.ts";
import { MIN_SCORE, rankSkills } from "../../../core/search/rank.ts";
import { getSearchTerm } from "../../../core/search/terms.ts";
import type { OfferedSkill } from "./skill-order.ts";

export interface SkillSearchMatch extends OfferedSkill {
  readonly inName: SearchResult | null;
  /** The instruction that the query gives this skill. Empty if the query only finds the skill. */
  readonly instruction: string;
}

/** Lists the fields: before the engine optimises it, a spread of 4,000 objects takes over 10 ms. */
const createMatch = (
  { skill, outputKind, needsAgent, isFolded }: OfferedSkill,
  inName: SearchResult | null,
  instruction: string,
): SkillSearchMatch => ({ skill, outputKind, needsAgent, isFolded, inName, instruction });

const wordSegmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** Completes a query of one word to the word of `description` that it matched, so that "cas" gives "casual". */
function completeWord(description: string, { matches }: SearchResult): string {
  const segments = wordSegmenter.segment(description);
  const [from = 0, to = 0] = matches[0] ?? [];
  const lastWord = segments.containing(to - 1);
  return description.slice(segments.containing(from)?.index, lastWord && lastWord.index + lastWord.segment.length);
}

/** A suggested skill that needs an agent must match this much better to precede one that does not. */
const AGENT_SCORE_FACTOR = 0.5;
/** Skills that match only a part of the request. They follow a good match, and are never the row that Enter runs. */
const MIN_PARTIAL_SCORE = 0.4;
const MAX_PARTIAL_MATCHES = 5;

/** Applies if the request names the skill's output kind, as "critique" and "feedback" do. */
const KIND_SCORE_FACTOR = 2;

function suggestSkills(offeredSkills: readonly OfferedSkill[], request: string): OfferedSkill[] {
  const offers = new Map(offeredSkills.map((offer) => [offer.skill, offer]));
  const matches = rankSkills([...offers.keys()], request, MIN_PARTIAL_SCORE).flatMap(({ skill, score, matched }) => {
    const offer = offers.get(skill);
    const kindStem = getSearchTerm(offer?.outputKind ?? "").stem;
    const namesKind = matched.some((word) => getSearchTerm(word).stem === kindStem);
    return offer ? { offer, score: namesKind ? score * KIND_SCORE_FACTOR : score } : [];
  });
  const getRank = ({ offer, score }: (typeof matches)[number]) => (offer.isFolded ? score * AGENT_SCORE_FACTOR : score);
  matches.sort((a, b) => getRank(b) - getRank(a));
  const goodMatches = matches.filter(({ score }) => score >= MIN_SCORE);
  const partialMatches = goodMatches.length > 0 ? matches.filter(({ score }) => score < MIN_SCORE) : [];
  return [...goodMatches, ...partialMatches.slice(0, MAX_PARTIAL_MATCHES)].map(({ offer }) => offer);
}

/** Returns name matches, then description matches, then ranked suggestions. Ties keep the order of `offeredSkills`. */
export function searchSkills(offeredSkills: readonly OfferedSkill[], input: string): SkillSearchMatch[] {
  const query = input.trim();
  // The name of a linked note says nothing about the skill to use.
  const searchText = query.replace(/!?\[\[[^[\]]*(?:\]\]?|$)/g, "").trim();
  if (searchText === "") return offeredSkills.map((offer) => createMatch(offer, null, query));
  const linkInstruction = searchText === query ? "" : query;
  const searchFuzzy = prepareFuzzySearch(searchText);
  const wordCount = countWords(searchText);
  const byName: SkillSearchMatch[] = [];
  const byDescription: SkillSearchMatch[] = [];
  const unmatchedOffers = new Set<OfferedSkill>();
  for (const offer of offeredSkills) {
    const { skill } = offer;
    const inName = searchFuzzy(skill.name);
    // Almost any short query is a subsequence of a description, so a match may have only one fragment per word.
    const inDescription = inName ? null : searchFuzzy(skill.description);
    if (inName) byName.push(createMatch(offer, inName, ""));
    else if (inDescription && inDescription.matches.length <= Math.max(wordCount, 1)) {
      // A skill that declares an argument takes the words that found it as that argument.
      const words = wordCount > 1 ? query : completeWord(skill.description, inDescription);
      byDescription.push(createMatch(offer, null, linkInstruction || (skill.argumentHint ? words : "")));
    } else unmatchedOffers.add(offer);
  }
  const scoreExactName = ({ skill }: SkillSearchMatch) => Number(skill.name.toLowerCase() === searchText.toLowerCase());
  byName.sort((a, b) => scoreExactName(b) - scoreExactName(a) || (b.inName?.score ?? 0) - (a.inName?.score ?? 0));
  const suggestions = suggestSkills(offeredSkills, searchText)
    .filter((offer) => unmatchedOffers.has(offer))
    .map((offer) => {
      const instruction = linkInstruction || (wordCount > 1 || offer.skill.argumentHint ? query : "");
      return createMatch(offer, null, instruction);
    });
  return [...byName, ...byDescription, ...suggestions];
}
