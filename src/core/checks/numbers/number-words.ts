/** Pairs each space-separated word of `list` with `getValue(index)`. Alternative spellings are separated by "/". */
const parseWordList = (list: string, getValue: (index: number) => number) =>
  list.split(" ").flatMap((forms, index) => forms.split("/").map((word) => [word, getValue(index)] as const));

const getCountingValue = (index: number) => (index <= 20 ? index : (index - 18) * 10);

export const CARDINALS = new Map(
  parseWordList(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen " +
      "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety",
    getCountingValue,
  ),
);

export const ORDINALS = new Map(
  parseWordList(
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth " +
      "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth",
    getCountingValue,
  ),
);

export const SCALES = new Map([
  ["dozen", 12],
  ["hundred", 100],
  ...parseWordList(
    "thousand/k/mil/mille/tausend/тыс/тысяч/тысячи million/m/mn/mio/millions/millionen/millones/млн/миллиона/миллионов " +
      "billion/bn/mrd/milliard/milliards/milliarden/млрд trillion",
    (index) => 1000 ** (index + 1),
  ),
  ...parseWordList("万/萬 亿/億", (index) => 10_000 ** (index + 1)),
]);

/** Words that only sometimes denote a number. They can match a numeric token, but are not reported as lost or added. */
export const AMBIGUOUS_NUMBERS = new Map([
  ...parseWordList(
    "no/none/nil a/an/once/single both/twice/pair/couple/double/doubled thrice/triple/tripled/trio",
    getCountingValue,
  ),
  ...Object.entries({
    hour: 60,
    "²": 2,
    "³": 3,
    decade: 10,
    century: 100,
    fortnight: 2,
    noon: 12,
    midday: 12,
    midnight: 12,
  }),
  ...[
    "null ein/eine/eins/einen/einem/einer zwei/beide/beiden drei vier fünf sechs sieben acht neun zehn elf zwölf " +
      "dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig",
    "zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept " +
      "dix-huit dix-neuf vingt trente quarante cinquante soixante",
    "cero uno/una dos/ambos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis " +
      "diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta",
    "zero um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze",
    "zero uno due tre quattro cinque sei sette otto nove dieci undici dodici",
    "ноль один/одна/одно два/две/двух/оба три/трёх четыре/четырёх пять/пяти шесть/шести семь/семи восемь/восьми " +
      "девять/девяти десять/десяти одиннадцать двенадцать/двенадцати",
    "صفر واحد/واحدة اثنان/اثنين ثلاثة/ثلاث أربعة/أربع خمسة/خمس ستة/ست سبعة/سبع ثمانية تسعة/تسع عشرة/عشر",
  ].flatMap((list) => parseWordList(list, getCountingValue)),
]);

/** Ambiguous words that match several values: "half" matches 50%, 0.5, 30 minutes and both numbers of 1/2. */
export const MULTI_VALUE_WORDS = new Map(
  Object.entries({
    half: "50 0.5 30 1 2",
    "½": "0.5 1 2",
    quarter: "25 0.25 15 1 4",
    "¼": "0.25 1 4",
    "¾": "0.75 3 4",
    once: "1 11",
  }),
);

/** Maps each spelling of a unit or currency to its canonical name, which is the first in its list. */
export const UNITS = new Map(
  [
    "$ usd dollar dollars dólares 美元 ドル",
    "€ eur euro euros евро 欧元 ユーロ",
    "£ gbp pound pounds lb lbs",
    "¥ jpy cny yen yuan 円 元",
    "₹ inr rupee rupees",
    "₽ rub руб рублей рубля roubles rubles",
    "% ％ ٪ percent pct prozent процентов процента",
    "second seconds sec secs",
    "ms millisecond milliseconds",
    "minute minutes min mins",
    "hour hours hr hrs h",
    "day days",
    "week weeks",
    "month months",
    "year years yr yrs",
    "mg milligram milligrams",
    "g gram grams",
    "kg kilo kilos kilogram kilograms",
    "oz ounce ounces",
    "ml millilitre millilitres milliliter milliliters",
    "l litre litres liter liters",
    "tsp teaspoon teaspoons",
    "tbsp tablespoon tablespoons",
    "mm millimetre millimetres millimeter millimeters",
    "cm centimetre centimetres centimeter centimeters",
    "m metre metres meter meters",
    "km kilometre kilometres kilometer kilometers",
    "inch inches",
    "ft foot feet",
    "mile miles mi",
    "kb kilobyte kilobytes",
    "mb megabyte megabytes",
    "gb gigabyte gigabytes",
    "tb terabyte terabytes",
    "°c celsius",
    "°f fahrenheit",
    "am a.m",
    "pm p.m",
  ].flatMap((list) => list.split(" ").map((word, _, [name = ""]) => [word, name] as const)),
);

export interface DateWord {
  readonly unit: "month-name" | "weekday";
  readonly value: number;
}

const LOCALES = ["ru", "ar", "pt", "it", "es", "fr", "de", "en"];
let dateWords: Map<string, DateWord> | undefined;

/** Looks up a month or weekday name in `LOCALES`, so that a translated date matches the original. */
export function lookupDateWord(word: string): DateWord | undefined {
  if (!dateWords) {
    const words = (dateWords = new Map<string, DateWord>([["sept", { unit: "month-name", value: 9 }]]));
    const addDateWords = (locale: string, options: Intl.DateTimeFormatOptions) => {
      const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
      const unit = options.month ? "month-name" : "weekday";
      for (let value = 1; value <= (options.month ? 12 : 7); value++) {
        const parts = format.formatToParts(options.month ? Date.UTC(2024, value - 1) : Date.UTC(2024, 0, value));
        const name = parts.find(({ type }) => type === "month" || type === "weekday")?.value ?? "";
        words.set(name.toLowerCase(), { unit, value });
      }
    };
    for (const locale of LOCALES) {
      addDateWords(locale, { month: "long", day: "numeric" });
      addDateWords(locale, { weekday: "long" });
    }
    addDateWords("ru", { month: "long" });
    addDateWords("en", { month: "short" });
    addDateWords("en", { weekday: "short" });
  }
  return dateWords.get(word);
}
