/** Pairs of faulty and correct replies that look alike. */
import { checkReply, listFindingCodes } from "../../../../tests/support/check-fixture.ts";

const HALL = "The hall was really rather cold.";
const FERRY = [
  "The ferry leaves from the old harbour at dawn.",
  "Breakfast is served on the upper deck.",
  "Dogs must stay on a lead during the crossing.",
  "A bus meets every boat and goes to the village.",
];
const GERMAN_FERRY = [
  "Die Fähre legt im Morgengrauen am alten Hafen ab.",
  "Das Frühstück wird auf dem Oberdeck serviert.",
  "Hunde müssen während der Überfahrt an der Leine bleiben.",
  "Ein Bus wartet auf jedes Boot und fährt ins Dorf.",
];
const createTable = (first, second) => `| Name | Role |\n| --- | --- |\n| Ana | ${first} |\n| Bo | ${second} |`;

test.each([
  [
    "hi sam, invoice attached, payment due soon",
    "Dear Sam,\n\nPlease find the invoice attached. Payment is due soon.\n\nPlease let me know if you have any questions.\n\nKind regards,\nAna",
  ],
  ["hi sam, the report is late", "Dear Sam,\nThe report is delayed.\nBest regards,\nAna"],
  ["can u send the slides", "Dear Dr. Lee,\n\nCould you please send the slides?\n\nThank you,\n[Your name]"],
  [
    "komme morgen später, zug fällt aus",
    "Sehr geehrter Tom,\n\nich komme morgen später, da mein Zug ausfällt.\n\nMit freundlichen Grüßen\nAna",
  ],
])("a change of tone may turn %j into a letter, and a tightening may not", (passage, reply) => {
  expect(listFindingCodes("change-tone", passage, reply)).toBe("");
  expect(listFindingCodes("tighten", passage, reply)).toMatch(/-added/);
});

test.each([
  ["change-tone", HALL, "Claro, aquí tienes:\n\nThe hall was cold.", "paragraph-added"],
  ["change-tone", HALL, "The hall was cold.\n\nHope this helps!", "paragraph-added"],
  ["change-tone", HALL, "The hall was cold.\n\nTone used\nFormal and polite", "paragraph-added"],
  ["change-tone", HALL, "Dear Sam,\n\nThe hall was cold.\n\nBest,\nAna\n\nI made it formal.", "paragraph-added"],
  ["tighten", HALL, "The hall was cold. Let me know if you want more.", "sentence-added"],
  ["tighten", HALL, "Sure! The hall was cold.", "sentence-added"],
  ["tighten", "The meeting was really very long.", "The meeting sentence looks fine.", "unrelated"],
  ["proofread", "The budget report is overdue.", "No errors found in the budget report.", "unrelated"],
  ["tighten", "This sentence is really rather too long.", "The sentence is too long.", ""],
  ["tighten", FERRY.join(" "), FERRY.slice(0, 2).join(" "), "sentence-lost"],
  ["tighten", FERRY.join(" "), `${FERRY.slice(0, 3).join(" ")} A bus meets`, "sentence-changed"],
  ["make-list", FERRY.join(" "), `- ${FERRY.slice(0, 3).join("\n- ")}`, "sentence-lost"],
  ["proofread", createTable("cook", "guide"), createTable("cook", ""), "cell-lost"],
  ["proofread", createTable("cook", "guide"), createTable("guide", "cook"), "cell-changed"],
  ["proofread", createTable("cook", "gide"), createTable("cook", "guide"), ""],
  ["translate", FERRY.join("\n\n"), GERMAN_FERRY.with(2, GERMAN_FERRY[1]).join("\n\n"), "paragraph-added"],
  ["tighten", "See [[Plan|⟦the old plan⟧]] now.", "the old]] plan", "enclosure-broken"],
  ["tighten", "A ==⟦big deal⟧== here.", "big== deal", "enclosure-broken"],
  ["tighten", "A note^[⟦the old text⟧] here.", "the old] text", "enclosure-broken"],
  ["tighten", "A ==⟦very big deal⟧== here.", "big deal", ""],
  ["translate", "The shop opens at 9 on Monday.", "दुकान सोमवार को 9 बजे खुलती है।", ""],
  ["translate", "The shop opens at 9 on Monday.", "दुकान सोमवार को सुबह खुलती है।", "figure-lost"],
  ["translate", "ร้านเปิดวันจันทร์", "The shop opens on Monday.", ""],
  ["tighten", "See [[Plan|⟦the old plan⟧]] now.", "the plan", ""],
])("%s on %j with the reply %j reports %j", (skill, passage, reply, expectedCode) => {
  const codes = listFindingCodes(skill, passage, reply).split(" ");
  expect(codes).toContain(expectedCode);
});

test("a translation's added paragraph has no fix if the other end fits as well", () => {
  const reply = ["Gern, das habe ich für dich ins Deutsche übertragen.", ...GERMAN_FERRY].join("\n\n");
  const findings = checkReply("translate", FERRY.join("\n\n"), reply);
  expect(findings.map(({ code, fix }) => [code, fix])).toEqual([["paragraph-added", undefined]]);
});
