import * as fc from "fast-check";
import { restoreSyntax } from "./restore-syntax.ts";

test.each([
  ["an unlinked name", "Ask [[Ines]] now, really.", "Ask Ines now.", "Ask [[Ines]] now."],
  ["an alias", "End the [[Move|migration]] soon.", "End the migration.", "End the [[Move|migration]]."],
  ["single brackets", "So see [[Relativity#Tests]].", "See [Relativity#Tests].", "See [[Relativity#Tests]]."],
  ["bare code", "Well, `git rebase` helps.", "Git rebase helps.", "`git rebase` helps."],
  ["a link in Chinese", "其实[[年度计划]]完成了。", "我们完成了年度计划的任务。", "我们完成了[[年度计划]]的任务。"],
  ["translated marks", "The [[Garden plan]] #garden", "Le [[plan de jardin]] #jardin", "Le [[Garden plan]] #garden"],
  ["a translated callout", "> [!question]\n> Who?", "> [!Frage]\n> Wer?", "> [!question]\n> Wer?"],
  ["a changed formula", "It is $\\pi r^2$.", "It's $\\pi r²$.", "It's $\\pi r^2$."],
  ["the marks at the end", "It is too long.[^a] #book ^id", "Too long. #book", "Too long.[^a] #book ^id"],
  ["task boxes", "- [ ] Do call Dana\n- [x] Do send it", "- Call Dana\n- Send it", "- [ ] Call Dana\n- [x] Send it"],
  ["a callout's body", "> [!tip]\n> Do copy it.", "> [!tip] Copy it.", "> [!tip]\n> Copy it."],
  ["a body after a title", "> [!bug] Disk\n> It is full.", "> [!bug] Disk: Full.", "> [!bug] Disk\n> Full."],
])("restores %s and reports the repair", (_, passage, reply, text) => {
  expect(restoreSyntax(passage, reply)).toEqual({ text, repairs: expect.arrayContaining([expect.any(String)]) });
});

test.each([
  ["a name that is there twice", "Ask [[Ines]].", "Ines knows, so ask Ines."],
  ["a name that the prose had too", "Ines said to read [[Ines]].", "Ines said to read it."],
  ["part of a word", "See [[Plan]].", "See the planet."],
  ["a short name", "Use `if` here.", "Branch here if needed."],
  ["a name in a link's text", "See [[Rules]].", "See [the rules](https://example.org)."],
  ["a name in code", "See [[Rules]].", "See it:\n\n```\nrules\n```"],
  ["a link on another word", "I met [[Ann]] and Bob.", "I met her and [[Bob]]."],
  ["two links that may have changed places", "[[Cat]] sees [[Dog]].", "[[Hund]] wird von [[Katze]] gesehen."],
  ["a link in another place", "[[Cat]] and [[Dog]].", "[[Dog]] and [[Bird]]."],
  ["a tag that moved", "It is done. #work", "#work It is done."],
  ["a tag whose line is gone", "One.\nTwo. #work", "One."],
  ["a tag after a code block", "Run it\nnow\nplease #work", "```\nrun\n```"],
  ["tasks in another order", "- [ ] Call Dana\n- [x] Send it", "- Send it\n- Call Dana"],
  ["tasks that differ by a word", "- [ ] Call Dana now\n- [x] Call Omar now", "- Call Omar now\n- Call Dana now"],
  ["a longer title", "> [!tip] Disk\n> One.\n> Two.", "> [!tip] Disk space\n> One and two."],
  ["a comment that became prose", "Go. %%ask Lee%%", "Go, and ask Lee."],
])("does not restore %s", (_, passage, reply) => {
  expect(restoreSyntax(passage, reply)).toEqual({ text: reply, repairs: [] });
});

test("the text changes only with a reported repair, and never when the reply has all of the passage's syntax", async () => {
  const fragments = [
    "[[Ines]]",
    "Ines",
    "[[Plan]]",
    "`flush`",
    "flush",
    "#tag",
    "[^1]",
    "^id",
    "- [ ] ",
    "- ",
    "> [!tip]",
  ];
  const text = fc
    .array(fc.constantFrom(...fragments, " ", " ", "\n", "word", "."))
    .map((parts) => parts.join("").trim());
  await fc.assert(
    fc.property(text, text, (passage, reply) => {
      const restored = restoreSyntax(passage, reply);
      expect(restored.text !== reply).toBe(restored.repairs.length > 0);
      expect(restoreSyntax(passage, passage).text).toBe(passage);
    }),
    { seed: 8, numRuns: 2000 },
  );
});

test.each(["^id", "#tag"])("%s before the passage's closing line breaks is not added a second time", (token) => {
  const reply = `It ends. ${token}`;
  expect(restoreSyntax(`${reply}\n\n`, reply, { noteAfter: "Next." })).toEqual({ text: reply, repairs: [] });
});
