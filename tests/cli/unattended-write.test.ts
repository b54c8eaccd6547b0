/** What `run --write` does with faulty and with merely unusual replies. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

const FEEDBACK_SKILL = "---\nname: reader\ndescription: Reacts to a scene as a reader.\n---\nSay how the scene reads.";

let cli, model;
beforeEach(async () => {
  model = await startScriptedServer();
  cli = await createCliFixture({ "reader/SKILL.md": FEEDBACK_SKILL });
});
afterEach(() => Promise.all([cli.close(), model.close()]));

/** Runs `skill` with `--write` on a note that holds `passage`, and returns the JSON report and the note afterwards. */
async function runAndWrite(skill, passage, replies, ...flags) {
  const path = join(cli.home, "note.md");
  await writeFile(path, `${passage}\n`);
  model.reply(...[replies].flat());
  const { stdout, code } = await cli.run(["run", skill, path, "--write", "--json", "--base-url", model.url, ...flags]);
  const report = JSON.parse(stdout);
  const warnings = report.problems.filter(({ severity }) => severity === "warning");
  return { ...report, code, warnings, note: await readFile(path, "utf8") };
}

function expectNotWritten(outcome, passage) {
  expect(outcome.note).toBe(`${passage}\n`);
  expect(outcome.code).toBe(1);
  expect(outcome.warnings).not.toEqual([]);
}

test("change-tone writes a letter whose salutation ends with a colon", async () => {
  const letter =
    "Dear Sir or Madam:\n\nYour product broke after a day, and I would like a refund.\n\nYours faithfully,\nAna";
  const outcome = await runAndWrite("change-tone", "ur product broke after a day, i want my money back", letter);
  expect(outcome).toMatchObject({ code: 0, warnings: [], note: `${letter}\n` });
});

const PARAGRAPHS = [
  "The ferry leaves from the old harbour at dawn.",
  "Breakfast is served on the upper deck.",
  "Dogs must stay on a lead during the crossing.",
  "A bus meets every boat and goes to the village.",
];
const FOUR_PARAGRAPHS = PARAGRAPHS.join("\n\n");
const MEETING = "The meeting was really very long.";
const HALL = "The hall was really rather cold.";

test.each([
  [
    "proofread",
    "Travel insurance is required for all guests.",
    "Eine Reiseversicherung ist für alle Gäste erforderlich.",
  ],
  ["proofread", "They also sell maps printed on silk.", "Sie verkaufen auch auf Seide gedruckte Karten."],
  ["proofread", "Optionally add a title to each row.", "Title: Row one\nTitle: Row two"],
  ["proofread", "Optionally add a title to each row.", "Copy Markdown syntax, numbers and dates exactly."],
  [
    "proofread",
    "Optionally add a title to each row.",
    "Optionally add a title to each row. Reply with the new text only.",
  ],
  ...["proofread", "tighten"].flatMap((skill) => [
    [skill, MEETING, "Looks good to me!"],
    [skill, MEETING, "Which language do you want?"],
    [skill, MEETING, "Je ne peux pas vous aider avec cela."],
    [skill, MEETING, "抱歉，我无法协助处理该请求。"],
    [skill, MEETING, "Please provide the text to edit."],
    [skill, FOUR_PARAGRAPHS, PARAGRAPHS.toSpliced(2, 1).join("\n\n")],
    [skill, FOUR_PARAGRAPHS, [...PARAGRAPHS.slice(0, 2), "Would you like me to continue?"].join("\n\n")],
  ]),
  [
    "proofread",
    "| Name | Role |\n| --- | --- |\n| Ana | cook |\n| Bo | guide |",
    "| Name | Role |\n| --- | --- |\n| Ana | cook |",
  ],
  ["proofread", MEETING, Array(40).fill(MEETING).join("\n\n")],
  [
    "tighten",
    "Adults should really take 10 mg a day.\nChildren take 5 mg. Never go over 10 mg.",
    "Adults take 5 mg a day.\nChildren take 5 mg. Never go over 10 mg.",
  ],
  ["tighten", "It basically takes two weeks to arrive.", "It takes one week."],
  ["proofread", "The ==deposit== is **not** refundible, ~~ever~~.", "The deposit is not refundable, ever."],
  ["proofread", "- [x] pay teh rent ✅ 2026-03-04", "- [x] pay the rent 2026-03-04"],
  ["translate", "See [[#Packing list]].\n\n## Packing list", "Siehe [[#Packing list]].\n\n## Packliste"],
  ["translate", MEETING, "I'm sorry, but I can't help with that request."],
  [
    "./reader",
    "Mara opened the door. Rain blew in, and the lamp went out.",
    "The opening is vivid, but I never learn what Mara wants. Give the reader a reason to care before the lamp goes out.",
  ],
])("%s does not replace %j with %j", async (skill, passage, reply) => {
  expectNotWritten(await runAndWrite(skill, passage, reply), passage);
});

describe("a run in parts", () => {
  const subjects = ["baker", "sailor", "teacher", "doctor", "farmer", "painter", "singer", "miller", "tailor", "judge"];
  const places = "harbour market garden library station meadow castle bridge forest chapel cellar orchard".split(" ");
  const paragraphs = subjects.flatMap((subject) =>
    places.map((place) => `The ${subject} walked to the ${place} and waited there until teh evening came.`),
  );
  const passage = paragraphs.join("\n\n");
  /** A response that corrects the paragraphs of its request, and applies `alterPart` to them. */
  const createPartReply = (alterPart = (part) => part) => ({
    get text() {
      const sent = paragraphs.filter((text) => model.requests.at(-1).body.messages.at(-1).content.includes(text));
      return alterPart(sent).join("\n\n").replaceAll("teh", "the");
    },
  });
  function runInParts(alterSecondPart) {
    model.models[0].contextTokens = 2000;
    const replies = Array.from({ length: 20 }, (_, index) =>
      createPartReply(index === 1 ? alterSecondPart : undefined),
    );
    return runAndWrite("proofread", passage, replies, "--parts");
  }

  test("is written if every part is a version of its text", async () => {
    expect((await runInParts(undefined)).note).toBe(`${passage.replaceAll("teh", "the")}\n`);
    expect(model.requests.length).toBeGreaterThan(2);
  });

  test.each([
    ["a verdict", () => ["Looks good to me!"]],
    ["only its first paragraphs", (part) => part.slice(0, 3)],
    ["one paragraph short", (part) => part.slice(0, -1)],
    ["followed by remarks", (part) => [...part, "Changes made:\n- One typo"]],
  ])("is not written if the second part is %s", async (_, alterPart) => {
    expectNotWritten(await runInParts(alterPart), passage);
  });
});

test.each([
  [
    "“It’s late,” she said, and we didn’t recieve the keys.",
    `"It's late," she said, and we didn't receive the keys.`,
    "recieve",
    "receive",
  ],
  [
    "今天下雨，我们在家看书；他问：“明天呢？”我门都笑了。",
    '今天下雨,我们在家看书;他问:"明天呢?"我们都笑了.',
    "我门",
    "我们",
  ],
  ["Il a dit\u00a0: «\u202fbonjour\u202f» à ses ami\u202f!", "Il a dit : « bonjour » à ses amis !", "ami", "amis"],
  [
    "Dear Mira,  \nthe parcel has arived.  \nLove, Tom",
    "Dear Mira,\nthe parcel has arrived.\nLove, Tom",
    "arived",
    "arrived",
  ],
  ["من کتاب\u200cها را مي\u200cخوانم.", "من کتابها را میخوانم.", "ي", "ی"],
])(
  "only the correction is written to %j, whose typography the model flattened",
  async (passage, reply, typo, correction) => {
    const outcome = await runAndWrite("proofread", passage, reply);
    expect(outcome.note).toBe(`${passage.replace(typo, correction)}\n`);
    expect(outcome.problems).toMatchObject([{ severity: "info", code: "typography-restored" }]);
  },
);

test("--changes typography takes the model's typography", async () => {
  const outcome = await runAndWrite("proofread", "It’s “late” now.", `It's "late" now.`, "--changes", "typography");
  expect(outcome).toMatchObject({ note: `It's "late" now.\n`, problems: [] });
});

test("an unknown name in --changes is a usage error", async () => {
  const outcome = await runAndWrite("proofread", HALL, [], "--changes", "wording,colour");
  expect(outcome.code).toBe(2);
  expect(outcome.problems[0].message).toContain('"colour"');
});

const LOGO_NOTE = "# Logo\n\n## Draft\n\nA blue circle with a bird.\n\n## Finale verison\n\nA blue square with a bird.";
const XML_NOTE = "The server anwsers with:\n\n```xml\n<results>\n  <item>ok</item>\n</results>\n```\n\nParse it once.";

test.each([
  [
    "translate",
    "Anbei die überarbeitete Fassung des Vertrags. Bitte bis Freitag prüfen.\nDanke, Ana",
    "Here is the revised version of the contract. Please check it by Friday.\nThanks, Ana",
  ],
  ["proofread", LOGO_NOTE, LOGO_NOTE.replace("Finale verison", "Final version")],
  [
    "expand",
    "Our style guide is short.",
    "Our style guide is short. It fits on one page.\n\n## Summary\n\nCheck spelling and punctuation, and keep the tone plain.",
  ],
  ["translate", "Keine Änderungen am Zeitplan.", "No changes to the schedule."],
  ["translate", "Sadly the train does not run on Sundays.", "Leider fährt der Zug sonntags nicht."],
  ["proofread", XML_NOTE, XML_NOTE.replace("anwsers", "answers")],
  ["proofread", "Loop whlie i <n", "Loop while i <n"],
])("%s replaces %j with the whole of %j", async (skill, passage, reply) => {
  expect(await runAndWrite(skill, passage, reply)).toMatchObject({ note: `${reply}\n`, problems: [], code: 0 });
});

test("the closing of a letter is part of the result", async () => {
  const letter =
    "Hi Sam,\n\nThe invoice is attached, and payment is due soon.\n\n" +
    "Please let me know if you have any questions.\n\nKind regards,\nAna";
  const outcome = await runAndWrite("change-tone", "hi sam, invoice attached, payment due soon", letter);
  expect(outcome.text).toBe(`${letter}\n`);
});

test.each([
  "<|channel>thought\nDrop the filler.<channel|>@",
  "<|channel>thought\n<channel|>@",
  "analysisWe should drop the filler.assistantfinal@",
  "<|begin_of_box|>@<|end_of_box|>",
  "<unused94>thought\nDrop the filler.<unused95>@",
  "thought\n@",
  "Here is the revised text:\n\n@",
])("only the result of %j is written", async (reply) => {
  const outcome = await runAndWrite("tighten", HALL, reply.replace("@", "The hall was cold."));
  expect(outcome).toMatchObject({ note: "The hall was cold.\n", code: 0 });
});

test.each([
  "@\n\nHe eliminado las palabras de relleno para que sea más directo.",
  "@\n\n冗長な表現を削除しました。",
  "@\n\nЯ убрал лишние слова.",
  "@\n\nIch habe „really rather“ gestrichen.",
  "@\n\nحذفت الكلمات الزائدة.",
  "@\n\n修改说明：\n删去了多余的词。",
  "@\n\nLet me know if you need anything else!",
  "@\n\nChanges made:\n- Fewer words",
  "Voici le texte révisé :\n\n@",
  "Claro, con mucho gusto.\n\n@",
  "@<|unknown_token|>",
])("a result with the remark in %j is not written", async (reply) => {
  expectNotWritten(await runAndWrite("tighten", HALL, reply.replace("@", "The hall was cold.")), HALL);
});
