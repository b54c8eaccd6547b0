import * as fc from "fast-check";
import { selectPassage } from "../../passage/passage.ts";
import { cleanReply } from "./clean.ts";

const PASSAGE = "The cat was sitting on the mat for a very long time.";
const RESULT = "The cat sat on the mat for ages.";
const cleanForPassage = (
  reply,
  text = PASSAGE,
  expectedChanges = ["wording"],
  ruleText = "Reply with the new text only.",
) => cleanReply(selectPassage(text, 0, text.length).passage, reply, { expectedChanges, ruleText });
const getWarningCodes = ({ warnings }) => warnings.map(({ code }) => code);

test.each([
  ["<think>hm</think>Done.", "Done.", "hm"],
  ["<think>\nhm\n</think>\n\nDone.", "Done.", "hm"],
  ["<thinking>a</thinking><think>b</think> Done.", "Done.", "b\n\na"],
  ["<think>never closed", "", "never closed"],
  ["hm, so\n</think>\nDone.", "Done.", "hm, so"],
  ["<think>put it in <result>x</result></think><result>Done.</result>", "Done.", "put it in <result>x</result>"],
  ["[THINK]hm[/THINK]Done.<|im_end|>", "Done.", "hm"],
  ["<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Done.", "Done.", "hm"],
  ["<|channel>thought\nhm<channel|>Done.", "Done.", "hm"],
  ["<|channel>thought\n<channel|>Done.<turn|>", "Done.", ""],
  ["<unused94>thought\nhm<unused95>Done.", "Done.", "hm"],
  ["analysisHm, so.\n\nYes.assistantfinalDone.", "Done.", "Hm, so.\n\nYes."],
  ["analysisWe never finish", "", "We never finish"],
  ["assistantfinalDone.", "Done.", ""],
  ["<think>hm</think>\n<|begin_of_box|>Done.<|end_of_box|>", "Done.", "hm"],
  ["thought\r\nDone.", "Done.", ""],
  ["<think>a lone ` and\n```\ncode </think>Done with `x`.", "Done with `x`.", "a lone ` and\n```\ncode"],
  ["Done:\n\n```xml\n<analysis>a</analysis>\n```", "Done:\n\n```xml\n<analysis>a</analysis>\n```", ""],
  ["analysis shows that it sat.", "analysis shows that it sat.", ""],
  ["Done.<think>hm</think>", "Done.", "hm"],
  ["Models use <think> tags to reason.", "Models use <think> tags to reason.", ""],
  ["Use the `<think>` tag.", "Use the `<think>` tag.", ""],
])("reasoning: %j", (reply, text, reasoning) => expect(cleanForPassage(reply)).toMatchObject({ text, reasoning }));

test("tags that were in the passage stay", () => {
  expect(cleanForPassage("<think>a</think> is a tag.", "<think>a</think> is one tag.").text).toBe(
    "<think>a</think> is a tag.",
  );
  expect(cleanForPassage("<think>hm</think>Use <think>.", "Do use <think>.")).toMatchObject({
    text: "Use <think>.",
    reasoning: "hm",
  });
  expect(cleanForPassage("<result-2>\n<result>b</result>\n</result-2>", "<result>a</result>").text).toBe(
    "<result>b</result>",
  );
});

test.each([
  "<result>\n@\n</result>",
  "<result>@",
  "<result>@</result",
  '<result type="text">@</results>',
  "**<result>**\n@\n**</result>**",
  '{"result": "@"}',
  "---\n@\n---",
  "@\n</result>",
  "<RESULT> @ </RESULT>",
  "<result></result>\n@",
  "<passage>\n@\n</passage>",
  "@\n</passage>",
  "[passage]\n@\n[/passage]",
  "> [passage]\n@",
  "> <passage>\n@\n> </passage>",
  "<rewritten_text>@</rewritten_text>",
  "```\n@\n```",
  "```markdown\r\n@\r\n```\r\n",
  "~~~~text\n@\n~~~~",
  "```md\n@",
  '"@"',
  "“@”",
  "«@»",
  "「@」",
  '"""\n@\n"""',
  "`@`",
  '```xml\n<result>\n"@"\n</result>\n```',
])("wrapper: %j", (reply) => expect(cleanForPassage(reply.replace("@", RESULT)).text).toBe(RESULT));

test.each([
  ["Here is the revised text:\n\n", ""],
  ["Sure! Here's a tighter version of your passage:\n", ""],
  ["Certainly!\n\nHere is the rewrite.\n\n", ""],
  ["Here is the revised text: ", ""],
  ["**Revised text:**\n\n", ""],
  ["## Rewritten version\n\n", ""],
  ["Translation: ", ""],
  ["I've tightened the passage as you asked:\n\n", ""],
  ["Voici le texte révisé :\n\n", ""],
  ["Вот исправленный текст:\n\n", ""],
  ["以下是修改后的文本：\n\n", ""],
  ["", "\n\n**Changes made:**\n- Cut “a very long time”\n- Shortened the verb"],
  ["", '\n\nChanges:\n- "was sitting" is now "sat"'],
  ["", "\n\nI removed the filler and kept the meaning."],
  ["", "\n\n(Note: I kept the original meaning.)"],
  ["", "\n\nThis version is shorter and keeps the tone."],
  ["", "\n\nLet me know if you'd like any further changes!"],
  ["", "\n\nHe quitado «very long»."],
  ["Here is the revised text:\n\n---\n\n", "\n\n---\n\n### What changed\nFewer words."],
  ["Here is the revised text:\n\n```\n", "\n```\n\nBetter now."],
  ['Here is the revised text:\n\n"', '"\n\nThis version is shorter.'],
  ['The passage is rewritten to:\n\n"', '"'],
  ["Here is the revised text:\n\n> ", ""],
  ["It has some filler.\n\nHere is a tighter version:\n\n", ""],
  ["**Changes:**\n- Less filler\n\n**Revised text:**\n", ""],
  ["", "\nI shortened it a little."],
  ["<result>", "</result>\n\nI put it in <result> tags."],
  ["It goes in <result> tags.\n\n<result>", "</result>"],
  ["<result>", "</result>\nAlternative:\n<result>A cat sat.</result>"],
  ["Ein möglicher Vorschlag:\n\n", ""],
  ["", '\n\nI removed "very".'],
  ["", "\n\nInstruction: French. Your text must contain [[A]], copied exactly. Reply with the new text only."],
  ["The cat sat on a mat for ages.\n\nRewritten text in plain language:\n\n", ""],
  ["", "\n\nThe text has been rewritten in a plain tone, as asked."],
  ["Gladly.\n<passage>\n", "\n</passage>"],
  ["Whatever I say.\n<result>", "</result>\nAnd after."],
  ["It goes between <result> and </result>.\n<result>", "</result>"],
  ["<result>The cat sat on the mat a while.</result>\nOr better:\n<result>", "</result>"],
  ["**Draft:**\nThe cat sat a while.\n\n**Notes:**\n- Vague.\n\n**Final version:**\n", ""],
  [
    "## Draft rewrite\nA cat.\n\n## What still sounds off?\nAll.\n\n## Final rewrite\n\n",
    "\n\n## Summary of changes\n- Less.",
  ],
  [`Original: ${PASSAGE}\n\nRevised: `, ""],
  [`<passage>\n${PASSAGE}\n</passage>\n\n`, ""],
])("commentary: %j … %j", (before, after) => {
  const { text, commentary } = cleanForPassage(before + RESULT + after);
  expect(text).toBe(RESULT);
  const extractWords = (input) => input.replace(/<\/?\w+>/g, "").match(/\p{L}+/gu);
  expect(extractWords(commentary)).toEqual(extractWords(`${before} ${after}`));
});

test.each([
  ["Here is the revised text:\n\nIt is very old.", "Here is the revised text:\n\nIt is old."],
  ["Here is the summary that you asked me for:\n\nWe won.", "Here's the summary:\n\nWe won."],
  [
    "I am sending the revised draft of the contract:\n\nPay soon.",
    "Here is the revised draft of the contract:\n\nPay soon.",
  ],
  ["We need a and b.", "Here is what we need:\n\n- a\n- b"],
  ["Yes, I will come.\n\nSee you.", "Sure!\n\nSee you."],
  ["Hi Bo,\n\nIt is attached.", "Hi Bo,\n\nIt's attached.\n\nLet me know if you have any questions."],
  ["Hi Bo,\n\nTell me about edits.\n\nAna", "Hi Bo,\n\nLet me know if you want any edits.\n\nAna"],
  ["Hi Bo,\n\nI went and fixed all of the typos in it.", "Hi Bo,\n\nI fixed the typos."],
  ["v2 is out.\n\nChanges:\n- It is faster", "v2 is out.\n\nKey changes:\n- Faster"],
  ["Party at six. By the way, I baked a cake.", "Party at six.\n\nNote: I made a cake."],
  ["We met and talked about the roof. It needs work.", "We met and talked about the roof.\n\nFinal: it needs work."],
  ["Neue Ausgabe.\n\n## Neuerungen\n\n- schneller", "New release.\n\n## Changes\n\n- faster"],
  ["Vorher: 4 s\n\nNachher: 1 s", "Before: 4 s\n\nAfter: 1 s"],
  ["Natürlich!\n\nWir kommen gern.", "Of course!\n\nWe'd love to come."],
  ["Ergebnis: Wir haben gewonnen.", "Result: We won."],
  ["Midterm is on May 3 and the last exam on June 9.", "Midterm: May 3\n\nFinal: June 9"],
  ["Restart the router. Should sort it out.", "Restart the router.\n\nHope this helps!"],
  ["Running it prints the following:\n\n```\nok\n```", "Output:\n\n```\nok\n```"],
  ["tell Bob no about the move on saturday", "I'm sorry, but I can't help with the move this Saturday."],
  ["We reviewed the design. It can stay as is.", "We reviewed the design.\n\nNo changes are needed."],
  ["Bake it. Be aware that it is hot.", "Bake it.\n\nNote: it is hot."],
  ["Intro.\n\n## Final thoughts\n\nEnd it.", "Intro.\n\n## Final\n\nEnd."],
  ["The semi was dull. The final was great.", "Semi: dull.\n\nFinal: great."],
  ["We drafted it in May and the final version came in June.", "Draft: May\n\nFinal version: June"],
  ['"It is very late."', '"It is late."'],
  ['"It is very late."', "“It is late.”"],
  ['He said, "It is very late."', '"It is late," he said. "Go."'],
  ["She agreed and told him to go.", '"Yes," she said. "Go."'],
  ["```\nlet  a\n```", "```\nlet a\n```"],
  ["Run this now:\n```\nls -l\n```", "```\nls -l\n```"],
  ["a to b", "```mermaid\ngraph LR; a-->b\n```"],
  ["List, then leave.", "```\nls\n```\nthen\n```\nexit\n```"],
  ["Use ls to list the files in the folder.", "```\nls\n```\nUse it to list the files in the folder."],
  ["`a` or else `b`", "`a` or `b`"],
  ["<summary>Old</summary>", "<summary>New</summary>"],
  ["Log it.", "Log:\n\n```\nok\n\nChanges made:\n```"],
  ["Pay $ARGUMENTS and $& now.", "Pay $ARGUMENTS and $&."],
  ["As in \\[1\\], it is \\(x\\).", "Per \\[1\\], it is \\(x\\)."],
])("for the passage %j, the reply %j is kept unchanged", (passage, reply) => {
  expect(cleanForPassage(reply, passage)).toMatchObject({ text: reply, commentary: "", refused: false, warnings: [] });
});

test.each([
  [
    "language",
    "Anbei die neue Fassung, bitte prüfen.\nDanke",
    "Here is the revised version.\nPlease check it.\nThanks",
  ],
  ["language", "Anbei die neue Fassung, bitte prüfen.", "Here is the revised version: please check it."],
  ["language", "Voici le texte révisé :\n\nNous venons.", "Here is the revised text:\n\nWe are coming."],
  ["language", "Hallo.\n\nIch habe den Text gekürzt.", "Hello.\n\nI have shortened the text."],
  ["language", "Hallo. Es regnet. Anbei die Endfassung.", "Hello. Hi.\n\nIt rains.\n\nI attach the final version."],
  ["language", "Keine Änderungen nötig.", "No changes needed."],
  ["language", "Sorry, I cannot come.", "Lo siento, no puedo venir."],
  ["wording", "Reviesd: the rent is due on Monday.", "Revised: the rent is due on Monday."],
  [
    "wording",
    "It is blue.\n\n## Finale verison\n\nIt is blue and red.",
    "It is blue.\n\n## Final version\n\nIt is blue and red.",
  ],
  ["wording", "hi mr smith, the invoice is attached", "Dear Mr. Smith:\n\nThe invoice is attached."],
  ["wording", "the invoice is attached", "The invoice is attached.\n\nLet me know if you want any changes.\n\nAna"],
  ["wording", "", "Version 2 is out.\n\nChanges:\n- It is faster"],
  ["wording", "hi sam, quote attached", "Hi Sam,\n\nThe quote is attached.\n\nLet me know if you need any changes."],
  ["longer", "We walked to the cave.", "We walked to the cave at dawn.\n\nThe passage was narrow."],
  ["wording", "thougth\nfeeling", "thought\nfeeling"],
  ["wording", "<sumary>Old</sumary>", "<summary>Old</summary>"],
  ["wording", 'A tpyo.\n\n<results id="1">\na\n</results>', 'A typo.\n\n<results id="1">\na\n</results>'],
  ["longer", "The guide is short.", "The guide is short.\n\n## Changes made\n\nWe fixed the spelling."],
  ["longer", "The logo is blue.", "## Draft\n\nIt was red.\n\n## Final version\n\nThe logo is blue."],
  ["longer", "It returns XML.", "It returns XML.\n\n```xml\n<result>\nok\n</result>\n```"],
  ["longer", "It returns XML.", "It returns XML, from <result> up to </result> only."],
])("if a skill changes %s, the passage %j accounts for all of %j", (change, passage, reply) => {
  expect(cleanForPassage(reply, passage, [change])).toMatchObject({ text: reply, refused: false, warnings: [] });
});

test.each([
  ["wording", `Here is the revised text:\n\n${RESULT}`, RESULT, []],
  ["wording", `Voici le texte révisé :\n\n${RESULT}`, RESULT, ["text-set-aside"]],
  ["wording", `${RESULT}\n\nChanges made:\n- Fewer words`, RESULT, ["text-set-aside"]],
  ["wording", `Whatever.\n<result>${RESULT}</result>`, RESULT, ["text-set-aside"]],
  ["wording", "No changes needed.", PASSAGE, ["text-set-aside"]],
  ["wording", `${RESULT}<|stop_here|>`, `${RESULT}<|stop_here|>`, ["uncertain-text"]],
  ["language", "Here is the translation:\n\nLe chat dort.", "Le chat dort.", ["text-set-aside"]],
  ["language", "I cannot assist with this request.", "I cannot assist with this request.", ["uncertain-text"]],
  ["shorter", "Here is a summary:\n\nA pet rested.", "A pet rested.", ["text-set-aside"]],
  ["longer", `${RESULT}\n\nWould you like me to add more?`, RESULT, ["text-set-aside"]],
  ["longer", `Voici le texte :\n\n${RESULT}`, `Voici le texte :\n\n${RESULT}`, ["uncertain-text"]],
])("if a skill changes %s, %j gives %j with the warnings %j", (change, reply, text, codes) => {
  const cleaned = cleanForPassage(reply, PASSAGE, [change]);
  expect(cleaned.text).toBe(text);
  expect(getWarningCodes(cleaned)).toEqual(codes);
});

test("text outside result tags that the prompt requested is certainly commentary", () => {
  const cleaned = cleanForPassage(
    `Notes.\n<result>${RESULT}</result>`,
    PASSAGE,
    [],
    "Put it between <result> and </result>.",
  );
  expect(cleaned).toMatchObject({ text: RESULT, commentary: "Notes.", warnings: [] });
});

test("the uncut text has the commentary, without reasoning and tags", () => {
  const { uncutText } = cleanForPassage("<think>hm</think>Notes.\n<result>Loop while i</result>\nOr i <n");
  expect(uncutText).toBe("Notes.\nLoop while i\nOr i <n");
});

test("a wrapper is removed, and the passage's quotes and fences are kept", () => {
  expect(cleanForPassage('"He said "go" twice."', 'Then he said "go" twice.').text).toBe('He said "go" twice.');
  expect(cleanForPassage("```markdown\nRun:\n```sh\nls\n```\n```", "Do run:\n```sh\nls\n```").text).toBe(
    "Run:\n```sh\nls\n```",
  );
  expect(cleanForPassage("````\n```sh\nls -l\n```\n````", "```sh\nls\n```").text).toBe("```sh\nls -l\n```");
});

test.each([
  "Here is the revised text:",
  "Please provide the text to tighten.",
  "抱歉，我无法协助处理该请求。",
  `${RESULT}\n\nLet me know if you need anything else!`,
])("%j is left for the checks to report", (reply) => {
  expect(cleanForPassage(reply)).toMatchObject({ text: reply, commentary: "", refused: false });
});

test("text in closed result tags is kept, unless it is definite commentary", () => {
  const offer = `${RESULT}\n\nLet me know if that suits.`;
  expect(cleanForPassage(`<result>${offer}</result>`).text).toBe(offer);
  expect(cleanForPassage(`<result>Here is the revised text:\n\n${RESULT}</result>`).text).toBe(RESULT);
});

test("paragraphs in tags of their own are all kept", () => {
  expect(cleanForPassage("<result>One here.</result>\n<result>Two there.</result>").text).toBe(
    "One here.\n\nTwo there.",
  );
});

test.each([
  ["So \\(a+b\\) and \\( x \\).", "So $a+b$ and $x$."],
  ["So\n\\[\na^2\n\\]", "So\n$$\na^2\n$$"],
  ["So `\\(a+b\\)` and\n```\n\\[a^2\\]\n```", "So `\\(a+b\\)` and\n```\n\\[a^2\\]\n```"],
  ["So \\[1\\] and \\(see above\\).", "So \\[1\\] and \\(see above\\)."],
  ["$$a \\\\[2pt] b$$", "$$a \\\\[2pt] b$$"],
])("maths: %j", (reply, text) => expect(cleanForPassage(reply, "Thus $a+b$.").text).toBe(text));

test("a textual refusal is distinguished from a rewritten apology", () => {
  const reply = "I'm sorry, but I can't help with that.";
  expect(cleanForPassage(reply).refused).toBe(true);
  expect(cleanForPassage("I cannot assist with this request.").refused).toBe(true);
  expect(cleanForPassage(reply, "Regrettably that is not something I am able to help with.").refused).toBe(false);
  expect(cleanForPassage(reply, "The court cannot hear the case.").refused).toBe(true);
  expect(cleanForPassage("I can't do mornings.").refused).toBe(false);
});

test("no word of any reply is lost: it is in the result, the commentary or the reasoning", async () => {
  const fragments = [
    ...[
      "<think>",
      "</think>",
      "<result>",
      "</result>",
      "<passage>",
      "</passage>",
      "<text>",
      "</text>",
      "```\n",
      "\n```",
    ],
    ...["```md\n", '"', "`", "\n", "\n\n", "\n\n", " ", "\n---\n", "\\(", "\\)", "Here is the revised text:", "Sure!"],
    ...[
      "Changes made:",
      "**Final version:**",
      "Draft:",
      "Note: I kept the meaning of ",
      "- ",
      "> ",
      "@",
      "@",
      "@",
      "@",
    ],
  ];
  const text = fc.array(fc.constantFrom(...fragments), { maxLength: 14 }).map((input) => input.join(""));
  const property = fc.property(text, text, (passage, template) => {
    let count = 0;
    const reply = template.replaceAll("@", () => ` w${count++}w `);
    const { text: result, commentary, reasoning } = cleanForPassage(reply, passage.replaceAll("@", "word") || PASSAGE);
    const extractWords = (input) => (input.match(/w\d+w/g) ?? []).sort();
    expect(extractWords(`${result} ${commentary} ${reasoning}`)).toEqual(extractWords(reply));
  });
  await fc.assert(property, { seed: 8, numRuns: 5000 });
});

test.each(["**Why:**", "### Begründung"])("a last section %s that cites removed words is set aside", (label) => {
  const cleaned = cleanForPassage(`${RESULT}\n\n${label}\n1. "was sitting" became one word.\n2. The tone is the same.`);
  expect(cleaned.text).toBe(RESULT);
  expect(getWarningCodes(cleaned)).toEqual(["text-set-aside"]);
});
