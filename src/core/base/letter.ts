/** Recognises the salutation and the sign-off of a letter by their layout, in any language. */

/** Offsets in the text. Everything before `bodyFrom` is the salutation, and everything after `bodyTo` the sign-off. */
export interface LetterFrame {
  readonly bodyFrom: number;
  readonly bodyTo: number;
}

const SALUTATION = /^[^\n.?。？]{0,6}\.?[^\n.?。？]{0,20}\.?[^\n.?。？]{0,30}([,，、،:：!！])[ \t]*\n/;
/** A closing phrase and up to three lines of signature. No line ends like a sentence. */
const SIGN_OFF = /\n(?:\p{L}[^\n:：.?]{0,38}[\p{L},，、،] *\n\n?)(?:[\p{L}[][^\n:：]{0,38}[\p{L}\],] *(?:\n|$)){1,3}$/u;
const SIGN_OFF_SEARCH_CHARS = 200;

/** A salutation or a sign-off without a comma can be a model's remark, so it counts only together with the other. */
export function findLetterFrame(text: string): LetterFrame {
  const signOff = SIGN_OFF.exec(text.trimEnd().slice(-SIGN_OFF_SEARCH_CHARS));
  const [salutation = "", mark = ""] = SALUTATION.exec(text) ?? [];
  const hasSignOff = signOff !== null && (salutation !== "" || /[,，、،] *\n/.test(signOff[0]));
  return {
    bodyFrom: hasSignOff || /[,，、،]/.test(mark) ? salutation.length : 0,
    bodyTo: hasSignOff ? text.trimEnd().length - signOff[0].length : text.length,
  };
}
