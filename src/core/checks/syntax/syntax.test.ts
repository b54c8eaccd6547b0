import { checkReply, listFindingCodes } from "../../../../tests/support/check-fixture.ts";
import { applyChanges } from "../../diff/changes.ts";

test.each([
  [
    "proofread",
    "The ==deposit== is **not** refundible, ~~ever~~.",
    "The deposit is not refundable, ever.",
    "highlight-lost emphasis-lost strikethrough-lost",
  ],
  [
    "summarize",
    "The deposit is ~~never~~ refundable, as we agreed.",
    "The deposit is never refundable.",
    "strikethrough-lost",
  ],
  ["translate", "The deposit is **not** refundable.", "Die Kaution wird nicht erstattet.", "emphasis-lost"],
  ["proofread", "The deposit is refundible.", "The deposit is **refundable**.", "emphasis-added"],
  ["proofread", "- [x] pay teh rent ✅ 2026-03-04", "- [x] pay the rent 2026-03-04", "symbol-lost"],
  ["tighten", "- [ ] do pay the rent ➕ 2026-03-04", "- [ ] pay the rent 2026-03-04", "symbol-lost"],
  ["translate", "See [[#Packing list]].\n\n## Packing list", "Siehe [[#Packing list]].\n\n## Packliste", "link-broken"],
  ["proofread", "See [it](#pakcing-list).\n\nA.\n\nB.\n\n## ⟦Pakcing list⟧", "Packing list", "link-broken"],
  ["tighten", "It is *very* cold, and we are glad 🎉", "It is cold, and we are glad.", ""],
  ["proofread", "See [[#Packing list]].\n\n## packing list", "See [[#Packing list]].\n\n## Packing list", ""],
  ["proofread", "Open `my-⟦site` with the teh flag and `--now` set.⟧", "site` with the flag and `--now` set.", ""],
  ["proofread", "```\nlet ⟦a;\n```\n\nThen teh end.⟧", "a;\n```\n\nThen the end.", ""],
  ["proofread", "See [[⟦Pakcing⟧ list]].", "Packing", ""],
])("under %s, %j to %j has the findings %j", (skill, passage, reply, codes) => {
  expect(listFindingCodes(skill, passage, reply).replace("field-", "symbol-")).toBe(codes);
});

test.each([
  ["> Intro.\n>\n> ⟦Do ask [[Ines]] about it.⟧", "Ask Ines about it.", "Ask [[Ines]] about it."],
  [
    "Ines left early.\n\nDo ask [[Ines]] about it.",
    "Ines left early.\n\nAsk Ines.",
    "Ines left early.\n\nAsk [[Ines]].",
  ],
  ["It is really too long. ^id\n\nNext.", "It is long.\n\nNext.", "It is long. ^id\n\nNext."],
  ["- [ ] Do call Dana\n- [x] Send it", "- Call Dana\n- [x] Send it", "- [ ] Call Dana\n- [x] Send it"],
  ["Please run `npm ci` now.", "Run `npm i` now.", "Run `npm ci` now."],
  ["It is really ~~not~~ due.", "It is not due.", "It is ~~not~~ due."],
])("the fix for %j to %j restores the syntax and keeps the edit", (passage, reply, fixedReply) => {
  expect(checkReply("tighten", passage, reply).map(({ fix }) => fix && applyChanges(reply, [fix]))).toEqual([
    fixedReply,
  ]);
});

test("a change late in long front matter is quoted where it is", () => {
  const note = `---\ntitle: ${"A long title. ".repeat(20)}\nstatus: draft\n---\nText.`;
  expect(checkReply("tighten", note, note.replace("draft", "final"))).toMatchObject([
    { message: "The front matter “…status: draft ---” became “…status: final ---”." },
  ]);
});
