import { createInterner } from "../../base/interner.ts";
import type { Span } from "../../markdown/spans.ts";
import {
  AMBIGUOUS_NUMBERS,
  CARDINALS,
  lookupDateWord,
  MULTI_VALUE_WORDS,
  ORDINALS,
  SCALES,
  UNITS,
} from "./number-words.ts";

/** A number, an amount or a part of a date. */
export interface NumericToken extends Span {
  /** Every possible value, the most likely first: "1.500" is 1.5 or 1500, and "3 pm" is 3 or 15. */
  readonly values: readonly string[];
  /** The canonical unit, or "". */
  readonly unit: string;
  /** False for words such as "one", "second" and "may", which ordinary rewording adds and removes. */
  readonly isDefinite: boolean;
}

const CJK_DIGITS = "〇一二三四五六七八九";
const CJK_SCALES: Readonly<Record<string, number>> = { 十: 10, 百: 100, 千: 1000 };
const CANDIDATE_TOKEN =
  /(\d{1,3}(?:[ \u00A0\u202F'’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,:]\d+)*)|([〇零一二两三四五六七八九十百千]+)|[¼½¾²³]|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Arabic}]+/gu;
const UNIT_SUFFIX =
  /^(?:st|nd|rd|th)?([ \u00A0\u202F-]?)(per cent|[ap]\.m|°\s?[cf]|[%％٪$€£¥₹₽万萬亿億円元]|[美欧]元|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Katakana}ー]+)/iu;
const ENGLISH_DATE = /^(?:January|February|April|June|July|August|(?:Septem|Octo|Novem|Decem)ber|[A-Z][a-z]+day)$/;

/** Converts non-ASCII digits and separators to ASCII. Offsets are preserved. */
const normalizeDigits = (text: string) =>
  text
    .replace(/[\u0660-\u0669\u06F0-\u06F9\u0E50-\u0E59\uFF10-\uFF19]/g, (digit) => String(digit.charCodeAt(0) & 15))
    .replace(/[\u0966-\u096F\u09E6-\u09EF]/g, (digit) => String((digit.charCodeAt(0) & 15) - 6))
    .replaceAll("٫", ".")
    .replaceAll("٬", ",");

function parseDigits(digits: string): string[] {
  const plain = digits.replace(/[^\d.,:]/g, "");
  const trimZeros = (text: string) =>
    text
      .replace(/^0+(?=\d)/, "")
      .replace(/\.0+$/, "")
      .replace(/^(0\.\d+?)0$/, "$1");
  if (/^\d\d?[:.]\d\d$/.test(plain) && plain.includes(":")) return [trimZeros(plain.replace(":00", ""))];
  const values: string[] = [];
  if (/^\d+(?:,\d{2,3})*,\d{3}(?:\.\d+)?$|^\d+(?:\.\d+)?$/.test(plain))
    values.push(trimZeros(plain.replaceAll(",", "")));
  if (/^[1-9]\d*(?:\.\d{3})+(?:,\d+)?$|^\d+,\d+$/.test(plain))
    values.push(trimZeros(plain.replaceAll(".", "").replace(",", ".")));
  return values.length > 0 ? values : [plain];
}

function parseCjkNumber(word: string): number {
  let total = 0;
  let digit = 0;
  for (const char of word) {
    const scale = CJK_SCALES[char];
    if (scale) total += (digit || 1) * scale;
    digit = scale ? 0 : digit * 10 + (char === "两" ? 2 : Math.max(0, CJK_DIGITS.indexOf(char)));
  }
  return total + digit;
}

/** Parses the English number words that start at `from`, such as "twenty-first" or "two hundred and five". */
function parseEnglishNumber(text: string, from: number): { value: number; to: number; ordinal: boolean } {
  const nextWord = /(?:^|[ -]|\b)(?:and )?([a-z]+)/iy;
  let [total, group, to, addendLimit] = [0, 0, from, Infinity];
  for (let count = 0; count < 16; count++) {
    nextWord.lastIndex = to;
    const match = nextWord.exec(text);
    const word = match?.[1]?.toLowerCase() ?? "";
    const addend = CARDINALS.get(word) ?? ORDINALS.get(word);
    const scale = word.length > 4 ? SCALES.get(word) : undefined;
    if (match?.[0].includes("and ") && addendLimit < 100) break;
    if (scale && scale >= 1000) [total, group, addendLimit] = [total + (group || 1) * scale, 0, scale];
    else if (scale) [group, addendLimit] = [(group || 1) * scale, scale === 100 ? 100 : 0];
    else if (
      addend !== undefined &&
      addend < addendLimit &&
      (count === 0 || word !== "second" || match?.[0][0] === "-")
    ) {
      [group, addendLimit] = [group + addend, addend >= 20 ? 10 : 0];
    } else break;
    to = nextWord.lastIndex;
    if (ORDINALS.has(word)) return { value: total + group, to, ordinal: true };
  }
  return { value: total + group, to, ordinal: false };
}

/** Extends the number at `span` with its sign, currency, scale and unit. */
function parseAmount(text: string, span: Span, baseValues: readonly string[], isDefinite: boolean): NumericToken {
  let { from, to } = span;
  let values = baseValues;
  const prefix = /(?:^|[\s(|])([-−])?([$€£¥₹₽]|USD|EUR|GBP)?$|([$€£¥₹₽]|USD|EUR|GBP)\s?$/.exec(
    text.slice(Math.max(0, from - 6), from),
  );
  const currency = prefix?.[2] ?? prefix?.[3];
  let unit = UNITS.get(currency?.toLowerCase() ?? "") ?? "";
  from -= prefix?.[3] ? prefix[0].length : (prefix?.[1]?.length ?? 0) + (currency?.length ?? 0);
  const readSuffix = () => {
    const match = UNIT_SUFFIX.exec(text.slice(to, to + 20));
    const word = match?.[2]?.toLowerCase().replace(" ", "") ?? "";
    return { word, length: match?.[0].length ?? 0, source: match?.[2] };
  };
  let suffix = readSuffix();
  // "5m" is five metres, unless it is money or "5M".
  const scale = suffix.word === "m" && !unit && suffix.source === "m" ? undefined : SCALES.get(suffix.word);
  if (scale) {
    values = values.map((value) => String(Number((Number(value) * scale).toPrecision(15)) || value));
    to += suffix.length;
    suffix = readSuffix();
  }
  if (!unit && UNITS.has(suffix.word)) [unit, to] = [UNITS.get(suffix.word) ?? "", to + suffix.length];
  // "1990s" also matches "'90s".
  if (suffix.word === "s" && /^\d{3}0$/.test(values[0] ?? "")) values = [...values, values[0]?.slice(2) ?? ""];
  if (unit) values = values.map((value) => value.replace(/^(\d+\.\d)0$/, "$1"));
  if (unit === "am" || unit === "pm") values = values.map((value) => value.replace(".", ":"));
  if (unit === "pm")
    values = [...values, ...values.map((value) => value.replace(/^\d+/, (hour) => String((Number(hour) % 12) + 12)))];
  if (prefix?.[1]) values = values.map((value) => `-${value}`);
  else if (/(?:minus|negative) $/i.test(text.slice(Math.max(0, from - 9), from))) values = [...values, `-${values[0]}`];
  return { from, to, values, unit, isDefinite };
}

function parseNumberWord(text: string, span: Span): NumericToken | undefined {
  const source = text.slice(span.from, span.to);
  const word = source.toLowerCase();
  if (CARDINALS.has(word) || ORDINALS.has(word) || /^(?:dozen|hundred|thousand|[mb]illion)$/.test(word)) {
    const { value, to, ordinal } = parseEnglishNumber(text, span.from);
    return parseAmount(
      text,
      { from: span.from, to: Math.max(to, span.to) },
      [String(value)],
      value > (ordinal ? 10 : 2),
    );
  }
  const date = word.length > 2 ? lookupDateWord(word) : undefined;
  const ambiguousValue = AMBIGUOUS_NUMBERS.get(word);
  const alternatives = MULTI_VALUE_WORDS.get(word);
  if (alternatives) return { ...span, values: alternatives.split(" "), unit: "", isDefinite: false };
  if (date) {
    const context = `${text.slice(Math.max(0, span.from - 7), span.from)}\0${text.slice(span.to, span.to + 3)}`;
    const isCapitalized = source !== word;
    const isBesideDayNumber =
      date.unit === "month-name" &&
      (isCapitalized || word.length > 3) &&
      /\d(?:\.|st|nd|rd|th)? (?:of |de )?\0|\0\.? \d/.test(context);
    const isAfterPreposition =
      isCapitalized && /\b(?:in|by|of|until|since|from|to) \0/i.test(context) && /^Ma(?:y|rch)$/.test(source);
    const values = date.unit === "weekday" ? [`day ${date.value}`] : [String(date.value)];
    return {
      ...span,
      values,
      unit: date.unit,
      isDefinite: isBesideDayNumber || isAfterPreposition || ENGLISH_DATE.test(source),
    };
  }
  if (ambiguousValue === undefined) return undefined;
  return {
    ...span,
    values: [String(ambiguousValue)],
    unit: "",
    isDefinite: false,
  };
}

/** Returns the numeric tokens in `prose`, ascending. Markers of numbered lists are excluded. */
export function scanNumericTokens(prose: string): NumericToken[] {
  const text = normalizeDigits(prose).replace(/^([ \t>]*)\d{1,3}[.)](?=\s)/gm, (marker) => " ".repeat(marker.length));
  const tokens: NumericToken[] = [];
  let end = 0;
  // Whether a word can be a number does not depend on its context, so each word is looked up once.
  const getWordId = createInterner();
  const isOtherWord: boolean[] = [];
  CANDIDATE_TOKEN.lastIndex = 0;
  for (let match = CANDIDATE_TOKEN.exec(text); match; match = CANDIDATE_TOKEN.exec(text)) {
    const { 0: token, 1: digits, 2: cjk, index: from } = match;
    if (from < end) continue;
    const wordId = getWordId(token);
    if ((isOtherWord[wordId] ??= false)) continue;
    const span = { from, to: from + token.length };
    if (digits && /^\d\d?\.\d\d?\.\d{4}$|^\d\d?(?:,\d\d?){2,}$/.test(digits)) {
      // A dotted date, or numbers listed without spaces.
      for (const { 0: part, index } of digits.matchAll(/\d+/g)) {
        tokens.push({
          from: from + index,
          to: from + index + part.length,
          values: parseDigits(part),
          unit: "",
          isDefinite: true,
        });
      }
      continue;
    }
    const numericToken = digits
      ? parseAmount(text, span, parseDigits(digits), true)
      : cjk
        ? parseAmount(text, span, [String(parseCjkNumber(cjk))], false)
        : parseNumberWord(text, span);
    if (numericToken) tokens.push(numericToken);
    else isOtherWord[wordId] = true;
    end = numericToken?.to ?? end;
  }
  return tokens;
}
