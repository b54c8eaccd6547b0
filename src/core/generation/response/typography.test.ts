import * as fc from "fast-check";
import { restoreTypography } from "./typography.ts";

const restore = (passage, reply, expectedChanges = ["wording"]) => restoreTypography(passage, reply, expectedChanges);

test.each([
  [
    "“It’s late,” she said, and we didn’t recieve it.",
    `"It's late," she said, and we didn't receive it.`,
    "“It’s late,” she said, and we didn’t receive it.",
  ],
  [
    "„Es ist spät“, sagte sie – und gieng…",
    '"Es ist spät", sagte sie - und ging...',
    "„Es ist spät“, sagte sie – und ging…",
  ],
  ["It was—as allways—late.", "It was - as always -- late.", "It was—as always—late."],
  [
    "今天下雨，我们在家看书；他问：“明天呢？”我门都笑了。",
    '今天下雨, 我们在家看书; 他问: "明天呢?" 我们都笑了.',
    "今天下雨，我们在家看书；他问：“明天呢？”我们都笑了。",
  ],
  ["彼は「はい」と言た、そして（笑）。", '彼は"はい"と言った,そして(笑).', "彼は「はい」と言った、そして（笑）。"],
  [
    "Il a dit\u00a0: «\u202fbonjour\u202f» à ses ami\u202f!",
    "Il a dit : « bonjour » à ses amis !",
    "Il a dit\u00a0: «\u202fbonjour\u202f» à ses amis\u202f!",
  ],
  [
    "Il a dit\u00a0: «\u202fbonjour\u202f» à ses ami\u202f!",
    'Il a dit: "bonjour" à ses amis!',
    "Il a dit\u00a0: «\u202fbonjour\u202f» à ses amis\u202f!",
  ],
  ["Take 10\u00a0mg per m² dayly.", "Take 10 mg per m2 daily.", "Take 10\u00a0mg per m² daily."],
  ["Dear Mira,  \nit has arived.  \nTom", "Dear Mira,\nit has arrived.\nTom", "Dear Mira,  \nit has arrived.  \nTom"],
  ["Dear Mira,  \nit has arived.  \nTom", "Dear Mira, it has arrived. Tom", "Dear Mira,  \nit has arrived.  \nTom"],
  ["> Roses are redd\\\n> and blue", "> Roses are red\n> and blue", "> Roses are red\\\n> and blue"],
  ["من کتاب\u200cها را مي\u200cخوانم.", "من کتابها را میخوانم.", "من کتاب\u200cها را می\u200cخوانم."],
  ["من کتاب\u200cها را مي\u200cخوانم؟", "من کتاب ها را می خوانم?", "من کتاب\u200cها را می\u200cخوانم؟"],
  [
    "Die Donau\u00addampf\u00adschiffe faren.",
    "Die Donaudampfschiffe fahren.",
    "Die Donau\u00addampf\u00adschiffe fahren.",
  ],
  ["— Bonjour, dit-il.\n— Salu.", "- Bonjour, dit-il.\n- Salut.", "— Bonjour, dit-il.\n— Salut."],
  ["It’s late and we did not go.", "It's late and we didn't go.", "It’s late and we didn’t go."],
  ["She said “really go” to us.", 'She told us to "go".', "She told us to “go”."],
  ["“Late”, she said.", '"Late," she said.', "“Late,” she said."],
  ['He said “a” and "b" tody.', 'He said "a" and "b" today.', 'He said “a” and "b" today.'],
  ["See [[Ana’s plan]] and `“a”` tody.", 'See [[Ana\'s plan]] and `"a"` today.', "See [[Ana’s plan]] and `“a”` today."],
  ["It’s “late”", `It's "late"`, "It’s “late”"],
])("the typography of %j is restored in %j", (passage, reply, expected) => {
  expect(restore(passage, reply)).toBe(expected);
});

test.each([
  ["richer characters", `It's "late" at the café.`, "It’s “late” at the café."],
  ["a corrected accent", "Das ist schön und grön.", "Das ist schon und grün."],
  ["a dash that became a comma", "It was late—too late.", "It was late, too late."],
  ["a list marker", "We need pens — paper too.", "We need pens\n- paper too."],
  ["new code", "Run echo “it’s” now.", 'Run `echo "it\'s"` now.'],
  ["a new attribute", "It’s a “big” cat here.", 'Here is a cat <img alt="big">.'],
  ["joined words", "It is some\u00a0thing new.", "It is something new."],
  ["a new paragraph", "One here\\\ntwo there", "One here\n\ntwo there"],
  ["a list number", "入力します。矢印を使う。", "入力します。\n3. 矢印を使う。"],
  ["an escaped quote", "Say “hi” now.", 'Say \\"hi\\" now.'],
  ["a decimal point", "他有三个半。", "他有3.5个。"],
  ["an undeclared translation", "今天下雨，我们在家。", "It rains today, and we are at home."],
])("%s is kept", (_, passage, reply) => {
  expect(restore(passage, reply)).toBe(reply);
});

test("a translation keeps its own punctuation, and gets the hard line breaks", () => {
  expect(restore("Paris，  \nRoma。", "Paris,\nRoma.", ["language"])).toBe("Paris,  \nRoma.");
});

test("nothing is restored for a skill that changes typography", () => {
  expect(restore("It’s late.  \nGo.", "It's late.\nGo.", ["typography"])).toBe("It's late.\nGo.");
});

test("restoring changes no letter or digit of any reply", async () => {
  const pieces = [
    "a",
    "bc",
    "我",
    "1",
    " ",
    "  ",
    "\n",
    "\u00a0",
    "\u200c",
    '"',
    "“",
    "”",
    "'",
    "’",
    "-",
    "—",
    ".",
    "。",
    "…",
    "`",
    "\\",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((parts) => parts.join(""));
  const getLetters = (input) => input.replace(/[^\p{L}\d]/gu, "");
  const property = fc.property(text, text, (passage, reply) => {
    expect(getLetters(restore(passage, reply))).toBe(getLetters(reply));
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});
