import { getNameKey } from "../../base/paths.ts";

/** A glob wildcard, or a placeholder for the model to fill in: `{name}`, `<name>`, `[name]`, `$NAME`. */
const PLACEHOLDER = /\*+|\$?\{[^{}]*\}|<[^<>]*>|\[[^[\]]*\]|\$[A-Z_]+/g;

export const hasPlaceholder = (path: string): boolean => path.search(PLACEHOLDER) >= 0;

/** False for `*.md` and `{name}.md`: a pattern without a literal part refers to the user's files. */
export const isSpecificPattern = (pattern: string): boolean =>
  /[\p{L}\p{N}]/u.test(pattern.replace(PLACEHOLDER, "").replace(/\.md$/i, ""));

/** Returns a predicate on a path's name key. In `pattern`, `{a,b}` matches either alternative. */
export function createPatternMatcher(pattern: string): (key: string) => boolean {
  const [list = "", choices = ""] = /\{([\w -]+(?:[,|][\w -]+)+)\}/.exec(pattern) ?? [];
  const matchers = choices.split(/[,|]/).map((choice) => createWildcardMatcher(pattern.replace(list, choice.trim())));
  return (key) => matchers.some((matchesKey) => matchesKey(key));
}

/** Uses no regular expression, because many wildcards would cause catastrophic backtracking. */
function createWildcardMatcher(pattern: string): (key: string) => boolean {
  const [first = "", ...rest] = pattern.replaceAll("**/", "*").split(PLACEHOLDER).map(getNameKey);
  const isRecursive = pattern.includes("**");
  return (key) => {
    let offset = first.length;
    const consumeLiteral = (literal: string, literalIndex: number) => {
      const matchIndex = literalIndex === rest.length - 1 ? key.length - literal.length : key.indexOf(literal, offset);
      const isMatch =
        matchIndex >= offset &&
        key.startsWith(literal, matchIndex) &&
        (isRecursive || !key.slice(offset, matchIndex).includes("/"));
      offset = matchIndex + literal.length;
      return isMatch;
    };
    return key.startsWith(first) && rest.every(consumeLiteral) && offset === key.length;
  };
}
