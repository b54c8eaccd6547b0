import { tokenizeIdentifier, tokenizeText, toSingular } from "../search/terms.ts";
import type { RegisteredCommand } from "./registry.ts";

const LAYOUT_NOUNS = ["panel", "pane", "sidebar", "ribbon", "setting"];
const UI_NOUNS = [...LAYOUT_NOUNS, "view", "tab"];
const VISIBILITY_VERBS = ["toggle", "show", "hide", "open", "close", "reveal"];

/** Prefers the words of `id`, which is not localized. Uses `name` if `id` is a serial number or an abbreviation. */
function getActionWords({ id, name }: RegisteredCommand): string[] {
  const idWords = tokenizeIdentifier(id.slice(id.indexOf(":") + 1)).map(toSingular);
  const nameWords = tokenizeText(name).map(toSingular);
  const isKnownWord = (word: string) => [...nameWords, ...UI_NOUNS, ...VISIBILITY_VERBS, "focus"].includes(word);
  return idWords.some(isKnownWord) && !/\d/.test(idWords.join("")) ? idWords : nameWords;
}

/** Whether `command` only changes the window layout. `command.name` has no plugin prefix. Not a permission check. */
export function isUiOnlyCommand(command: RegisteredCommand): boolean {
  const words = getActionWords(command);
  return (
    words[0] === "focus" ||
    (words[0] === "show" && words.length > 1) ||
    LAYOUT_NOUNS.includes(words.at(-1) ?? "") ||
    (words.some((word) => VISIBILITY_VERBS.includes(word)) && words.some((word) => UI_NOUNS.includes(word)))
  );
}

const RISKY_WORD_PATTERN =
  /^(?:delet|remov|trash|discard|eras|wipe|purg|reload|restart|(?:un)?publish|upload|push|pull|sync|shell|terminal|exec|script|eval$|bash|powershell)/;

/** Whether the command may delete data, transmit it or run a program. The plugin prefix of `id` is matched too. */
export const isRiskyCommand = ({ id, name }: RegisteredCommand): boolean =>
  [...tokenizeIdentifier(id), ...tokenizeText(name)].some((word) => RISKY_WORD_PATTERN.test(word));
