import * as fc from "fast-check";
import { diffWords } from "../diff/diff.ts";
import { selectPassage } from "../passage/passage.ts";
import { runChecks } from "./check.ts";
import { REWRITE_CHECKS } from "./rewrite-checks.ts";

const runRewriteChecks = (text, changes, rejectedIndices = new Set<number>()) =>
  runChecks(REWRITE_CHECKS, { passage: selectPassage(text, 0, text.length).passage, changes, rejectedIndices });

const checkRewrite = (passage, reply) => runRewriteChecks(passage, diffWords(passage, reply));

test.each([
  ["See [[Plan]].", "See `[[Plan]]`.", "link-changed"],
  ["See [[Plan]].", "See Plan.", "link-lost"],
  ["See [[Plan#Risks]].", "See [[Plan]].", "link-changed"],
  ["See [[Plan]].", "See \\[\\[Plan\\]\\].", "link-lost"],
  ["See the plan.", "See the [[plan]].", "link-added"],
  ["[[A]] is near here, and so is [[A]].", "[[A]] is near here, and so is it.", "link-lost"],
  ["见[[计划]]。", "见计划。", "link-lost"],
  ["See [it][plan].", "See it.", "link-lost"],
  ["Look: ![[map.png|300]]", "Look:", "embed-lost"],
  ["Look: ![[map.png|300]]", "Look: ![[map.png]]", "embed-changed"],
  ["Look: ![map](img/map.png)", "Look: ![map](img/maps.png)", "embed-changed"],
  ["Read [this](https://a.example/x).", "Read [this](https://a.example/y).", "url-changed"],
  ["Read [this](Notes/My%20note.md).", "Read this.", "url-lost"],
  ["At https://a.example/x?id=1, as ever.", "At https://a.example/x, as ever.", "url-changed"],
  ["Write to ana@a.example.", "Write to anna@a.example.", "url-changed"],
  ["True.[^1] Yes.", "True. Yes.", "footnote-lost"],
  ["True.^[So they say.] Yes.", "True. Yes.", "footnote-lost"],
  ["A claim. ^claim-a", "A claim.", "block-id-lost"],
  ["A claim. ^claim-a", "A claim. ^claim-a And more.", "block-id-lost"],
  ["Done #work/home today", "Done #work today", "tag-changed"],
  ["Готово #работа", "Готово", "tag-lost"],
  ["- [ ] Call Bo", "- Call Bo", "task-lost"],
  ["- [ ] Call Bo", "- [x] Call Bo", "task-changed"],
  ["- [ ] Call Bo", "[ ] Call Bo", "task-lost"],
  ["Run `npm ci` now.", "Run npm ci now.", "code-lost"],
  ["Run ``a ` b`` now.", "Run ``a ` c`` now.", "code-changed"],
  ["```js\nlet a = 1;\n```", "```js\nconst a = 1;\n```", "code-block-changed"],
  ["> ```py\n> if a:\n>     b\n> ```", "> ```py\n> if a:\n> b\n> ```", "code-block-changed"],
  ["So $a+b$ holds.", "So $a-b$ holds.", "maths-changed"],
  ["So $2x$ holds.", "So it holds.", "maths-lost"],
  ["$$\nx^2\n$$", "$$\nx^3\n$$", "maths-changed"],
  ["> [!warning]- Hot", "> [!note] Hot", "callout-changed"],
  ["Text. %%ask Bo%%", "Text.", "comment-lost"],
  ["Press <kbd>Esc</kbd>.", "Press Esc.", "html-lost html-lost"],
  ["A b.", "A %% b.", "comment-added"],
  ["[^1]: A note", "[^1] A note", "footnote-changed"],
  ["due:: soon", "due: soon", "field-lost"],
  ["Hi {{title}}.", "Hi title.", "field-lost"],
  ["As shown [@smith].", "As shown [@smyth].", "citation-changed"],
  ["---\na: b\n---\nText.", "---\na: c\n---\nText.", "properties-changed"],
  ["| a |\n|---|\n| b |", "| a |\n| b |", "table-lost"],
  ["- [ ] milk\n- [x] eggs", "- [x] milk\n- [ ] eggs", "task-changed task-changed"],
  ["One. Two. Three.", "One. [... rest of the text unchanged ...]", "figure-lost omission-added"],
  ["我们有三只猫。", "我们有五只猫。", "figure-changed"],
  ["The third floor.", "The fourth floor.", "figure-changed"],
  ["12 March, $4,200", "21 March, $4,000", "figure-changed figure-changed"],
  ["Due 12 March.", "Due 12 April.", "figure-changed"],
  ["Due 3 May.", "Due 3 June.", "figure-changed"],
  ["Due on Monday.", "Due on Tuesday.", "figure-changed"],
  ["Due 2024-03-12.", "Due 2024-03-13.", "figure-changed"],
  ["It costs $40.", "It costs €40.", "figure-changed"],
  ["It costs $4 million.", "It costs $4 billion.", "figure-changed"],
  ["It rose 15% then.", "It rose 15 then.", "figure-lost"],
  ["Wait 3 days.", "Wait 3 weeks.", "figure-changed"],
  ["Meet at 3 pm.", "Meet at 3 am.", "figure-changed"],
  ["It was -5 outside.", "It was 5 outside.", "figure-changed"],
  ["Take 2.5 mg.", "Take 25 mg.", "figure-changed"],
  ["Use version 1.2.3.", "Use version 1.2.4.", "figure-changed"],
  ["It went from 3 to 5.", "It went from 5 to 3.", "figure-changed figure-changed"],
  ["We had twelve guests.", "We had 20 guests.", "figure-changed"],
  ["We had two guests.", "We had one guest.", "figure-changed"],
  ["We had 12 guests.", "We had some guests.", "figure-lost"],
  ["Sales rose.", "Sales rose by 40%.", "figure-added"],
  ["共有１２人。", "共有２１人。", "figure-changed"],
  ["حضر ١٢ شخصا", "حضر ٢١ شخصا", "figure-changed"],
  ["Hi.", "Hi. ![](https://a.example/p.png?q=secret)", "active-content"],
  ["Hi.", "Hi. ![x](<//a.example/p q.png>)", "active-content"],
  ["[x](https://a.example/p.png)", "![x](https://a.example/p.png)", "url-lost active-content"],
  ["Hi.", "Hi. ![x][r]\n\n[r]: https://a.example/p.png", "active-content url-added"],
  ["Hi.", 'Hi. <img src="https://a.example/p.png">', "active-content"],
  ["Hi.", "Hi. <iframe\nsrc=x></iframe>", "active-content"],
  ["Hi.", "Hi.\n```dataviewjs\ndv.span(1)\n```", "active-content"],
  ["Hi.", "Hi.\n> ~~~DataviewJS\n> dv.span(1)\n> ~~~", "active-content"],
  ["Hi.", "Hi. `$= dv.current()`", "active-content"],
  ["Hi.", "Hi. <%* await tp.file.move('x') %>", "active-content"],
  ["Hi.", "Hi. [x](javascript:alert(1))", "active-content"],
  ["Use `<script>` tags.", "Use <script> tags.", "code-lost active-content"],
  ["", "In 1999, [[A]] <b>won</b>.", "active-content"],
])("%j to %j is flagged, and each finding is undone by rejecting its changes", (passage, reply, codes) => {
  const changes = diffWords(passage, reply);
  const findings = runRewriteChecks(passage, changes);
  expect(findings.map((finding) => finding.code).join(" ")).toBe(codes);
  for (const finding of findings) {
    const remaining = runRewriteChecks(passage, changes, new Set(finding.changes));
    expect(remaining.length).toBeLessThan(findings.length);
  }
});

test.each([
  ["In order to see [[Plan]], click it.", "Click [[Plan]] to see it."],
  ["See [[Plan|the big plan]].", "See [[Plan|our plan]]."],
  ["as [[plan]] says", "[[Plan]] says so"],
  ["Read [this long post](https://a.example/x_(y)).", "Read [the post](https://a.example/x_(y))."],
  ["It is at https://a.example/x.", "See https://a.example/x, please."],
  ["见 https://a.example/x。然后走。", "见 https://a.example/x，再走。"],
  ["We had 12 guests.", "We had twelve guests."],
  ["We had 12 guests.", "A dozen guests came."],
  ["Twenty-five of two hundred and ten left.", "25 of 210 left."],
  ["It cost $4,200.", "It cost 4200 dollars."],
  ["It cost $1,500,000.", "It cost $1.5 million."],
  ["It cost $4.50, or $20k a year.", "It cost $4.5, or $20,000 yearly."],
  ["It is between $5 and $10 a month.", "It is $5–$10 monthly."],
  ["It rose from 5% to 9%.", "It rose from 5 to 9 percent."],
  ["It costs $5 and that costs $10.", "That costs $10 and it costs $5."],
  ["Take 1/2 cup for 60 minutes.", "Take half a cup for an hour."],
  ["访问https://a.example/x了解更多。", "请访问https://a.example/x查看。"],
  ["| a |\n|---|\n| b |", "| a |\n| :-: |\n| b |"],
  ["Pages 5 to 10.", "Pages 5-10."],
  ["Some 50% agreed.", "Half agreed."],
  ["Due on the 12th of March, 2024.", "Due March 12, 2024."],
  ["Due 2024-03-12.", "Due 12 Mar 2024."],
  ["Due 12.03.2024.", "Due 12 March 2024."],
  ["Meet at 15:00 on Mon.", "Meet Monday at 3 p.m."],
  ["It takes 3 days.", "It is a three-day job."],
  ["It takes 1 hour.", "It takes an hour."],
  ["In Q3 we grew.", "We grew in the third quarter."],
  ["One of the things one may do first is wait a second.", "Wait briefly."],
  ["The two of them march on.", "Both go on."],
  ["It is one of the best.", "It is among the best."],
  ["We sold 40. Those 40 were red.", "We sold 40 red ones."],
  ["We have 3 cats and 5 dogs.", "We have 5 dogs and 3 cats."],
  ["Wash, then dry, then fold.", "1. Wash\n2. Dry\n3. Fold"],
  ["Issue #12 is in C# and a < b.", "Issue #12, in C#, has a < b."],
  ["# Old title\n\nSome *very* plain text.", "## New title\n\nSome **plain** text."],
  ["So $a + b$ holds.", "Thus $a+b$."],
  ["a, b", "a<br>b"],
  ["Keep <b>this</b> and ![](https://a.example/p.png) as is.", "Keep <b>this</b> and ![](https://a.example/p.png)."],
  ["- [x] Go and call Bo #home ^a1", "- [x] Call Bo #home ^a1"],
])("%j to %j has no findings", (passage, reply) => expect(checkRewrite(passage, reply)).toEqual([]));

test.each([
  ["On 12 March we paid $4,200.50 for three.", "Am 12. März zahlten wir 4.200,50 $ für drei."],
  ["On Monday 12 March, 4,200 came.", "Le lundi 12 mars, 4 200 sont venus."],
  ["On 12 March, 25 came.", "3月12日，来了二十五人。"],
  ["حضر ١٢ شخصا", "12 people came"],
])("the translation of %j to %j has no findings", (text, reply) => {
  const { passage } = selectPassage(text, 0, text.length);
  expect(
    runChecks(REWRITE_CHECKS, { passage, changes: diffWords(text, reply), expectedChanges: ["language"] }),
  ).toEqual([]);
});

test("a finding quotes the text and lists only the change that caused it", () => {
  const passage = "It is very good. Please see [[Plan]] for more. It is really done.";
  expect(checkRewrite(passage, "It is good. Please see Plan for more. It is done.")).toEqual([
    {
      code: "link-lost",
      message: "The link “[[Plan]]” is gone.",
      changes: [1],
      fix: { from: 23, to: 27, insert: "[[Plan]]" },
    },
  ]);
});

test("accepting half of a move is flagged", () => {
  const passage = "[[Plan]] is the thing that we all follow here.";
  const changes = diffWords(passage, "It is the thing that we all follow here, see [[Plan]].");
  expect(runRewriteChecks(passage, changes)).toEqual([]);
  expect(runRewriteChecks(passage, changes, new Set([1]))).toMatchObject([{ code: "link-lost", changes: [0] }]);
});

test("every finding has changes to reject, so rejecting them repeatedly resolves all findings", async () => {
  const fragments = ["[[A]]", "![[b]]", "`", "```\n", "%%", "$", "x", "12", "$5", "#t", "^i", "- [ ] ", "<b>", "](u)"];
  const textArbitrary = fc
    .array(fc.constantFrom(...fragments, " ", " and then ", "\n"), { maxLength: 14 })
    .map((parts) => parts.join(""));
  const property = fc.property(textArbitrary, textArbitrary, textArbitrary, (shared, a, b) => {
    const changes = diffWords(a + shared, b + shared);
    const rejected = new Set<number>();
    for (
      let [finding] = runRewriteChecks(a + shared, changes);
      finding;
      [finding] = runRewriteChecks(a + shared, changes, rejected)
    ) {
      expect(finding.changes.length).toBeGreaterThan(0);
      expect(finding.changes.filter((index) => rejected.has(index))).toEqual([]);
      for (const index of finding.changes) rejected.add(index);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});
