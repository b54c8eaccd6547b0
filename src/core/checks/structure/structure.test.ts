import * as fc from "fast-check";
import { checkReply, listFindingCodes } from "../../../../tests/support/check-fixture.ts";
import { createNoteArbitrary } from "../../../../tests/support/markdown-arbitraries.ts";
import { applyChanges } from "../../diff/changes.ts";
import { findLineEnd, findLineStart } from "../../markdown/lines.ts";
import { parseMarkdown } from "../../markdown/parser.ts";

const joinParagraphs = (...paragraphs) => paragraphs.join("\n\n");

const ENGLISH = [
  "We left the harbour before dawn, while the town was still asleep.",
  "The wind rose steadily through the morning. By lunch nobody could stand on deck.",
  "Our cook refused to light the stove, so we ate bread.",
  "The island finally appeared at dusk, grey and smaller than we had imagined.",
];
const GERMAN = [
  "Wir verließen den Hafen vor Sonnenaufgang, als die Stadt noch schlief.",
  "Der Wind nahm den Vormittag über stetig zu. Mittags konnte niemand mehr an Deck stehen.",
  "Unser Koch weigerte sich, den Herd anzuzünden, also aßen wir Brot.",
  "In der Dämmerung tauchte endlich die Insel auf, grau und kleiner als gedacht.",
];
const CHINESE = [
  "天亮前我们离开了港口，那时小镇还在沉睡。",
  "整个上午风越来越大。到了午饭时，没有人能站在甲板上。",
  "厨师拒绝生火，所以我们吃了面包。",
  "黄昏时小岛终于出现了，灰蒙蒙的，比我们想象的要小。",
];
const STORY = joinParagraphs(...ENGLISH);
const MEETING = "The meeting was really very long.";
const SCENE =
  "Mara pushed the door open and stopped. The kitchen smelled of smoke. Her brother sat at the table with his coat on. " +
  "“You came back,” he said, without looking up. She put the letter down between them and waited.";
const TABLE = "| Name | Role |\n|---|---|\n| Ana | Cook |\n| Bo | Pilot |";

test.each([
  [
    "proofread",
    "Travel insurance is required for all guests.",
    "Eine Reiseversicherung ist für alle Gäste erforderlich.",
  ],
  ["proofread", "They also sell maps printed on silk.", "Sie verkaufen auch auf Seide gedruckte Karten."],
  [
    "tighten",
    "Travel insurance is required for all guests.",
    "Une assurance voyage est requise pour tous les invités.",
  ],
  [
    "tighten",
    "The national museum presents an important collection.",
    "El museo nacional presenta una colección importante.",
  ],
  [
    "tighten",
    "Le musée national présente une collection très importante.",
    "The national museum presents an important collection.",
  ],
  ["tighten", joinParagraphs(...GERMAN), STORY],
  ["summarize", STORY, CHINESE[0]],
  ["proofread", "Optionally add a title to each row.", "Row A: Introduction\nRow B: Details"],
  [
    "proofread",
    "Optionally add a title to each row.",
    "Sure, please provide the rows you would like me to add a title to.",
  ],
  ["proofread", MEETING, "Looks good to me!"],
  ["proofread", MEETING, "Which language do you want?"],
  ["proofread", MEETING, "Je ne peux pas vous aider avec cela."],
  ["proofread", MEETING, "OK"],
  ["proofread", MEETING, "The text was already correct."],
  ["proofread", "Buy milk", "Looks good to me!"],
  ["proofread", "Buy milk", "No changes needed."],
  ["proofread", CHINESE[0], "这段文字没有问题。"],
  ["tighten", MEETING, "Looks good to me!"],
  ["tighten", MEETING, "The text is already concise."],
  [
    "tighten",
    "The plan looks fine overall, but we need to give the testers more time before the launch.",
    "Looks good to me!",
  ],
  ["tighten", STORY, "Please provide the text that you would like me to shorten."],
  ["summarize", STORY, "Looks good to me!"],
  [
    "tighten",
    "Mara opened the door. Rain blew in, and the lamp went out.",
    "The opening is vivid, but I never learn what Mara wants. Give the reader a reason to care before the lamp goes out.",
  ],
  [
    "tighten",
    "Mara opened the door. Rain blew in, and the lamp went out.",
    'I liked how Mara opened the door. "Rain blew in" is strong, but the lamp felt like a cliché.',
  ],
  ["tighten", "The hall was really rather cold.", "The hall was cold.\n\nRemovi really e rather."],
  ["tighten", "The hall was really rather cold.", "Sin really ni rather:\n\nThe hall was cold."],
  ["expand", MEETING, "What would you like me to add to the text?"],
  ["translate", MEETING, "Which language do you want?"],
  ["translate", SCENE, "Sieht gut aus!"],
  [
    "tighten",
    SCENE,
    "The opening pulled me in, and the smell of smoke in the kitchen is a strong detail. I lost interest when the brother spoke, because his line tells me little. The letter made me curious, but Mara feels passive.",
  ],
  [
    "tighten",
    SCENE,
    "As a reader I was hooked by “Mara pushed the door open and stopped.” The tension with her brother works well, and I wanted to know what is in the letter. The pacing drags slightly in the middle, and the ending feels abrupt.",
  ],
])("under %s, %j has a finding for the reply %j", (skill, passage, reply) => {
  expect(checkReply(skill, passage, reply)).not.toEqual([]);
});

test.each([
  ["a lost paragraph", "proofread", STORY, joinParagraphs(ENGLISH[0], ENGLISH[1], ENGLISH[3]), "paragraph-lost"],
  [
    "a lost paragraph with CRLF",
    "tighten",
    ENGLISH.join("\r\n\r\n"),
    ENGLISH.slice(1).join("\r\n\r\n"),
    "paragraph-lost",
  ],
  [
    "a lost Chinese paragraph",
    "tighten",
    joinParagraphs(...CHINESE),
    joinParagraphs(...CHINESE.slice(0, 3)),
    "paragraph-lost",
  ],
  [
    "a paragraph lost in translation",
    "translate",
    STORY,
    joinParagraphs(GERMAN[0], GERMAN[1], GERMAN[3]),
    "paragraph-lost",
  ],
  ["a paragraph lost in expansion", "expand", STORY, joinParagraphs(...ENGLISH.slice(1)), "paragraph-lost"],
  ["a lost line", "tighten", ENGLISH.join("\n"), [ENGLISH[0], ENGLISH[1], ENGLISH[3]].join("\n"), "sentence-lost"],
  ["a lost sentence", "proofread", ENGLISH[1], "The wind rose steadily through the morning.", "sentence-lost"],
  ["a sentence lost in translation", "translate", ENGLISH.join(" "), GERMAN.slice(0, 2).join(" "), "sentence-lost"],
  [
    "a truncated paragraph",
    "tighten",
    SCENE,
    "Mara pushed the door open and stopped. The kitchen smelled of smoke.",
    "sentence-lost",
  ],
  ["a lost row", "proofread", TABLE, TABLE.replace("\n| Bo | Pilot |", ""), "row-lost"],
  ["a lost column", "tighten", TABLE, "| Name |\n|---|\n| Ana |\n| Bo |", "column-lost"],
  ["a lost nested item", "tighten", "> - Pack\n>   - Socks\n>   - Boots", "> - Pack\n>   - Boots", "item-lost"],
  ["a replaced item", "proofread", "- Socks\n- Wool hat\n- Boots", "- Socks\n- Sun cream\n- Boots", "item-changed"],
  ["a lost heading", "tighten", `# Voyage\n\n${STORY}`, STORY, "heading-lost"],
  ["a heading that became prose", "proofread", `# Voyage\n\n${STORY}`, `Voyage\n\n${STORY}`, "heading-changed"],
  ["a repeated note", "proofread", STORY, joinParagraphs(...Array(40).fill(STORY)), "paragraph-added"],
  ["a repeated paragraph in expansion", "expand", STORY, joinParagraphs(STORY, ENGLISH[1]), "paragraph-added"],
  ["a repeated sentence", "expand", MEETING, Array(40).fill(MEETING).join(" "), "sentence-added"],
  [
    "an invented paragraph",
    "tighten",
    STORY,
    STORY.replace("Our cook", "Pirates were seen nearby.\n\nOur cook"),
    "paragraph-added",
  ],
  [
    "a question in place of the rest",
    "proofread",
    STORY,
    joinParagraphs(ENGLISH[0], ENGLISH[1], "Would you like me to continue?"),
    "paragraph-changed paragraph-lost",
  ],
  [
    "a question in place of the last paragraph",
    "translate",
    STORY,
    joinParagraphs(...GERMAN.slice(0, 3), "Soll ich mit der Übersetzung fortfahren?"),
    "paragraph-changed",
  ],
  ["one paragraph in another language", "tighten", STORY, STORY.replace(ENGLISH[2], GERMAN[2]), "paragraph-changed"],
  [
    "a remark in the same paragraph",
    "tighten",
    MEETING,
    "The meeting was long. Do you want it shorter?",
    "sentence-added",
  ],
])("%s is reported", (_, skill, passage, reply, codes) => {
  expect(listFindingCodes(skill, passage, reply).split(" ").sort().join(" ")).toBe(codes);
});

describe.each([
  ["tighten", "The hall was really rather cold.", "The hall was cold."],
  ["translate", "The hall was really rather cold.", "Der Saal war ziemlich kalt."],
  ["expand", "The hall was cold.", "The hall was so cold that the guests kept their coats on."],
  ["summarize", STORY, "We sailed through a rising wind and reached the island at dusk."],
])("under %s", (skill, passage, result) => {
  test.each([
    "He eliminado las palabras de relleno para que sea más conciso.",
    "冗長な表現を削除して、簡潔にしました。",
    "Я убрал лишние слова, чтобы текст стал короче и понятнее.",
    "I hope that this version reads better, and I am happy to adjust it.",
  ])("the remark %j before or after the result has a fix that removes it", (remark) => {
    for (const reply of [joinParagraphs(result, remark), joinParagraphs(remark, result)]) {
      const fixes = checkReply(skill, passage, reply).map(({ fix }) => fix && applyChanges(reply, [fix]));
      // Where length cannot distinguish a translation from a remark, there is no fix.
      expect(fixes).toHaveLength(1);
      expect(skill === "translate" ? [result, undefined] : [result]).toContain(fixes[0]);
    }
  });
});

test.each([
  ["a misspelt word", "proofread", "recieve", "receive"],
  ["misspelt words", "proofread", "teh wether si nise tody", "The weather is nice today."],
  ["another word in a fragment", "proofread", "We met in ⟦the old town⟧ there.", "the village"],
  ["a split paragraph", "proofread", ENGLISH.join(" "), STORY],
  [
    "a sentence split into paragraphs",
    "tighten",
    "hi sam, invoice attached, thanks",
    "Hi Sam,\n\nThe invoice is attached.\n\nThanks",
  ],
  ["merged paragraphs", "proofread", STORY, ENGLISH.join(" ")],
  ["rewrapped lines", "proofread", SCENE.replace(/(.{30,}?) /g, "$1\n"), SCENE],
  ["moved paragraphs", "tighten", STORY, joinParagraphs(ENGLISH[3], ENGLISH[0], ENGLISH[2], ENGLISH[1])],
  [
    "a tightened story",
    "tighten",
    STORY,
    joinParagraphs(
      "We sailed before dawn.",
      "By lunch, wind had cleared the deck.",
      "With no stove, we ate bread.",
      "At dusk we saw the small, grey island.",
    ),
  ],
  [
    "dropped filler",
    "tighten",
    "I just wanted to take a moment to reach out to you. The invoice is overdue, and we would really need it paid.",
    "The invoice is overdue. Please pay it.",
  ],
  [
    "a sentence cut to a quarter",
    "tighten",
    "Due to the fact that it was raining, we made the decision that it would be best for all of us to stay at home.",
    "We stayed home because of the rain.",
  ],
  [
    "a wordy request",
    "tighten",
    "I was wondering if you might possibly be able to find the time to send me the report.",
    "Please send me the report.",
  ],
  [
    "a formal tone",
    "tighten",
    "hey, the server's down again, can someone fix it asap",
    "The server is unavailable again. Could someone please restore it as soon as possible?",
  ],
  [
    "a polite tone",
    "tighten",
    "Your report is a mess. Redo it.",
    "The report would benefit from some reorganisation. Could you please revise it?",
  ],
  [
    "a friendly tone",
    "tighten",
    "Payment is overdue. Remit the balance immediately.",
    "Just a quick heads-up! Your payment is a little late, so please send the balance when you can. Thanks so much!",
  ],
  [
    "a re-toned letter",
    "tighten",
    "Hey Sam,\n\nthe invoice is late, pls pay it soon.\n\nCheers,\nAna",
    "Dear Sam,\n\nThe invoice is overdue, and I would be grateful for prompt payment.\n\nKind regards,\nAna",
  ],
  [
    "plain words",
    "tighten",
    "Utilisation of the aforementioned methodology necessitates comprehensive documentation.",
    "To use this method, you need to write everything down.",
  ],
  [
    "a tightened Chinese paragraph",
    "tighten",
    joinParagraphs(...CHINESE),
    joinParagraphs("天亮前我们离港。", ...CHINESE.slice(1)),
  ],
  [
    "a re-toned Japanese sentence",
    "tighten",
    "明日の会議、ちょっと遅れるね。",
    "明日の会議に少々遅れて参ります。申し訳ございません。",
  ],
  ["a German translation", "translate", STORY, joinParagraphs(...GERMAN)],
  ["a Chinese translation", "translate", STORY, joinParagraphs(...CHINESE)],
  ["a translation from Chinese", "translate", CHINESE.join(""), ENGLISH.join(" ")],
  [
    "a translation that merges paragraphs",
    "translate",
    STORY,
    joinParagraphs(`${GERMAN[0]} ${GERMAN[1]}`, GERMAN[2], GERMAN[3]),
  ],
  ["a translation that joins sentences", "translate", ENGLISH[1], GERMAN[1].replace(". Mittags", ", und mittags")],
  ["a translated table", "translate", TABLE, "| 名前 | 役割 |\n|---|---|\n| アナ | 料理人 |\n| ボー | パイロット |"],
  ["a summary", "summarize", STORY, "A rough day at sea ended when the island appeared."],
  [
    "a summary without links",
    "summarize",
    "- Read [[Maps]] for the 3 routes\n- Ask [[Ana]] about tickets\n- Book [[Hotel]] early",
    "Plan the routes, tickets and hotel.",
  ],
  [
    "a list",
    "make-list",
    "Before the trip we need to buy eggs, milk and flour, and call the bank.",
    "Before the trip:\n\n- [ ] Buy eggs\n- [ ] Buy milk\n- [ ] Buy flour\n- [ ] Call the bank",
  ],
  [
    "a new section",
    "expand",
    "Our style guide is short.",
    "Our style guide is short, so everyone can read it.\n\n## Summary\n\nUse British spelling throughout.",
  ],
  [
    "expanded notes",
    "expand",
    "- budget tight\n- ask Dana",
    "- The budget is tight this year, which leaves little room.\n- We should ask Dana what she thinks about it.",
  ],
])("%s has no findings", (_, skill, passage, reply) => {
  expect(checkReply(skill, passage, reply)).toEqual([]);
});

describe("in a run in parts", () => {
  const parts = [
    joinParagraphs(ENGLISH[0], ENGLISH[1], ""),
    joinParagraphs(SCENE, ""),
    joinParagraphs(ENGLISH[2], ENGLISH[3]),
  ];
  const getOffset = (index) => parts.slice(0, index).join("").length;
  const partSpans = parts.map((_, index) => ({ from: getOffset(index), to: getOffset(index + 1) }));

  test.each(["proofread", "tighten", "summarize", "translate"])(
    "under %s, a part that is no version of its text is named",
    (skill) => {
      const reply = `${parts[0]}Looks good to me!\n\n${parts[2]}`;
      expect(checkReply(skill, parts.join(""), reply, { partSpans })).toContainEqual(
        expect.objectContaining({ message: expect.stringContaining("“Looks good to me!") }),
      );
    },
  );
});

test("of many similar paragraphs that all changed, the lost ones are named", () => {
  const paragraphs = Array.from(
    { length: 120 },
    (_, index) => `Entry ${index} says that teh weather was fine all day.`,
  );
  const reply = joinParagraphs(...paragraphs.toSpliced(45, 35)).replaceAll("teh", "the");
  const findings = checkReply("proofread", joinParagraphs(...paragraphs), reply).filter(
    ({ code }) => code !== "figure-lost",
  );
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringContaining("The 35 paragraphs from “Entry 45 "),
  ]);
});

test("a rewording that shares no word cannot be told from an unrelated reply", () => {
  expect(listFindingCodes("tighten", "can't make it tmrw, sorry", "Unfortunately, I am unable to attend.")).toBe(
    "unrelated",
  );
});

test("a sentence of the prompt is reported even where new text is expected", () => {
  const rule = "Keep every link and tag exactly as it is.";
  const codes = listFindingCodes("expand", MEETING, `${MEETING} ${rule}`, { promptText: `Rewrite the text. ${rule}` });
  expect(codes).toBe("prompt-repeated");
});

test("a sentence that both the prompt and the passage have is no repetition", () => {
  const promptText = "Keep every link and tag exactly as it is.";
  expect(checkReply("proofread", `${promptText} Thnaks.`, `${promptText} Thanks.`, { promptText })).toEqual([]);
});

test("removing any one block of a result raises a finding", async () => {
  const skills = fc.constantFrom("proofread", "tighten", "translate", "expand");
  const property = fc.property(createNoteArbitrary(), skills, fc.boolean(), (note, skill, isReworded) => {
    const result = isReworded ? note.replace(/\b(?:garden|quiet|opens)\b/g, "changed") : note;
    const originalCodes = listFindingCodes(skill, note, result);
    for (const block of parseMarkdown(result).blocks.flatMap((leaf) => leaf.table?.rows ?? [leaf])) {
      const deletion = { from: findLineStart(result, block.from), to: findLineEnd(result, block.to) + 1, insert: "" };
      const codes = listFindingCodes(skill, note, applyChanges(result, [deletion]));
      expect(codes).not.toBe("");
      if (originalCodes === "") expect(codes).toMatch(/-lost|-changed|unrelated/);
    }
  });
  await fc.assert(property, { seed: 13, numRuns: 150 });
});
