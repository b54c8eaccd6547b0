import { detectLanguage, isKnownNonEnglish } from "./language.ts";

test.each([
  ["They also sell maps printed on silk.", "en"],
  ["Leider fährt der Zug sonntags nicht.", "de"],
  ["Je ne peux pas vous aider avec cela.", "fr"],
  ["Mañana vamos a comprar pan y leche.", "es"],
  ["Оплата должна быть произведена в срок.", "ru"],
  ["今天下雨，我们在家看书。", "zh"],
  ["荷物は42箱です。", "ja"],
  ["Hotel Berlin", null],
  ["12 + 30 = 42", null],
  ["", null],
])("the language of %j is %j", (text, language) => {
  expect(detectLanguage(text)).toBe(language);
});

test.each([
  "Travel insurance is required for all guests.",
  "Optionally add a title to each row.",
  "Insulation protects delicate sensors.",
  "Lunch at Café Müller, then résumé review.",
  "Buy milk",
  "TODO: fix CI, bump deps, tag v2",
])("%j is not taken for another language", (text) => {
  expect(isKnownNonEnglish(text)).toBe(false);
});

test.each([
  "Zítra pojedeme s dětmi k moři.",
  "Завтра ми поїдемо до моря з дітьми.",
  "Chúng tôi sẽ đi biển vào ngày mai.",
])("%j is known not to be English, although its language is not named", (text) => {
  expect([detectLanguage(text), isKnownNonEnglish(text)]).toEqual([null, true]);
});
