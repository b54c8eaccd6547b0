import { applyChanges } from "../../diff/changes.ts";
import { diffWords } from "../../diff/diff.ts";
import { selectPassage } from "../../passage/passage.ts";
import { runChecks } from "../check.ts";
import { REWRITE_CHECKS } from "../rewrite-checks.ts";

function checkEdit(before, after, expectedChanges?) {
  const { passage } = selectPassage(before, 0, before.length);
  return runChecks(REWRITE_CHECKS, { passage, changes: diffWords(before, after), expectedChanges });
}
const listCodes = (...args: Parameters<typeof checkEdit>) => checkEdit(...args).map(({ code }) => code);

test.each([
  ["negation-changed", "Do not ship on Friday.", "Do ship on Friday."],
  ["negation-changed", "Don’t ship on Friday.", "Ship on Friday."],
  ["negation-changed", "The build is not ready.", "The build is now ready."],
  ["negation-changed", "We can restore the backup.", "We can't restore the backup."],
  ["negation-changed", "The bridge is unsafe for trucks.", "The bridge is safe for trucks."],
  ["negation-changed", "The dose is harmless to cats.", "The dose is harmful to cats."],
  ["negation-changed", "The script fails to remove old logs.", "The script removes old logs."],
  ["negation-changed", "The report lacks a summary.", "The report has a summary."],
  ["negation-changed", "She left without her passport.", "She left with her passport."],
  ["negation-changed", "I asked him twice, but he would not.", "I asked him twice, but he would."],
  [
    "negation-changed",
    "The cache is not shared, and the log is kept.",
    "The cache is shared, and the log is not kept.",
  ],
  ["negation-changed", "It is **not** safe to delete [[Archive]].", "It is safe to delete [[Archive]]."],
  ["negation-changed", "Please note that we will not be able to attend the meeting.", "We can attend the meeting."],
  ["negation-changed", "Nobody has approved the budget.", "Everybody has approved the budget."],
  [
    "negation-changed",
    "Wir liefern die neue Version nicht am Freitag aus.",
    "Wir liefern die neue Version am Freitag aus.",
  ],
  ["negation-changed", "Мы не будем выпускать версию.", "Мы будем выпускать версию."],
  ["name-changed", "Send the draft to Priya first.", "Send the draft to Maria first."],
  ["name-changed", "Okonkwo signed the lease.", "Adeyemi signed the lease."],
  ["name-changed", "Ana owes Ben an answer.", "Ben owes Ana an answer."],
  ["name-lost", "We met Tom and Ingrid at the station.", "We met Tom at the station."],
  ["name-added", "The talk was about compilers.", "The talk at Stanford was about compilers."],
  ["quantifier-changed", "Some users saw the error.", "All users saw the error."],
  ["quantifier-changed", "The job usually finishes overnight.", "The job always finishes overnight."],
  ["quantifier-changed", "Bring at least three copies.", "Bring at most three copies."],
  ["name-changed", "Sarah has the key.", "Emma has the key."],
  ["name-changed", "They fly to Austria.", "They fly to Australia."],
  ["quantifier-changed", "Only admins can delete a project.", "Admins can delete a project."],
  ["quantifier-changed", "Most of the tests pass.", "The tests pass."],
  ["quantifier-changed", "It sometimes crashes.", "It crashes."],
  ["certainty-changed", "The fix could reduce latency.", "The fix reduces latency."],
  ["certainty-changed", "The fix can reduce latency.", "The fix will reduce latency."],
  ["claim-lost", "We ship if the tests pass.", "We ship."],
  ["time-changed", "Send the invoice after Friday.", "Send the invoice by Friday."],
  ["time-changed", "Take the tablets before meals.", "Take the tablets after meals."],
  ["certainty-changed", "The update may break plugins.", "The update will break plugins."],
  ["certainty-changed", "The update might break plugins.", "The update breaks plugins."],
  ["certainty-changed", "The leak is probably in the roof.", "The leak is in the roof."],
  ["certainty-changed", "The leak is in the roof.", "The leak may be in the roof."],
  ["certainty-changed", "The data suggest a link.", "The data prove a link."],
  ["obligation-changed", "Visitors must wear a badge.", "Visitors should wear a badge."],
  ["obligation-changed", "You may bring a guest.", "You have to bring a guest."],
  ["obligation-changed", "You must not sign the form.", "You need not sign the form."],
  ["condition-changed", "We leave at noon unless it rains.", "We leave at noon if it rains."],
  ["condition-changed", "We leave at noon unless it rains.", "We leave at noon."],
  ["meaning-reversed", "Costs rose in the last quarter.", "Costs fell in the last quarter."],
  ["claim-lost", "The pump is repaired, but the valve still leaks oil.", "The pump is repaired."],
  [
    "claim-lost",
    "The pump is repaired. The landlord pays the plumber. We move in soon.",
    "The pump is repaired. We move in soon.",
  ],
  ["claim-added", "The pump is repaired.", "The pump is repaired, and the landlord pays the plumber."],
])("reports %s for “%s” → “%s”", (code, before, after) => {
  expect(listCodes(before, after)).toEqual(expect.arrayContaining([code]));
});

test.each([
  ["The plan is not possible.", "The plan is impossible."],
  ["The tool does not have a manual.", "The tool lacks a manual."],
  ["The job did not start.", "The job failed to start."],
  ["I did not remember the key.", "I forgot the key."],
  ["It is not uncommon to wait.", "It is common to wait."],
  ["There is not any milk left.", "There is no milk left."],
  ["Not many people came.", "Few people came."],
  ["The task is not easy.", "The task is hard."],
  ["Not all tests pass.", "Only some tests pass."],
  ["We did not leave until the rain had stopped.", "We left only after the rain had stopped."],
  ["I don't know nothing about it.", "I don't know anything about it."],
  ["It is not only fast but also cheap.", "It is fast and cheap."],
  ["Ask whether or not they agree.", "Ask whether they agree."],
  ["I do not think that it works.", "I think it does not work."],
  ["The user cannto log in.", "The user cannot log in."],
  ["Infact it works.", "In fact, it works."],
  ["It will probbably rain.", "It will probably rain."],
  ["We flew to Barcelonna with maria.", "We flew to Barcelona with Maria."],
  ["She moved to the United Kingdom.", "She moved to the UK."],
  ["I called Ingrid. Then I wrote to Ingrid again.", "I called Ingrid. Then I wrote to her again."],
  ["Utilize the form. Purchase tickets early.", "Use the form. Buy tickets early."],
  ["# Getting Started With Backups", "# Starting Your Backups"],
  ["Prior to the launch, a large number of users complained.", "Before the launch, many users complained."],
  ["It is possible that the train might perhaps be late.", "The train may be late."],
  ["It is necessary for all staff to sign.", "All staff must sign."],
  ["You are required to submit the form no later than Friday.", "You must submit the form by Friday."],
  ["In the event that it rains, we will stay.", "If it rains, we will stay."],
  ["It is important to note that the server is basically full.", "The server is full."],
  ["It should be noted that the server is full.", "The server is full."],
  ["As you may know, the server is full.", "The server is full."],
  ["I just wanted to reach out and let you know that the room is booked.", "The room is booked."],
  ["It goes without saying that each and every test matters.", "Every test matters."],
  ["The release is planned for May.", "The release is due in May."],
  ["We tested it, and it did not fail, so we shipped it.", "We tested it. It did not fail. So we shipped it."],
  ["She didn't have any money and she didn't have any friends.", "She had no money or friends."],
  ["Payment failed because the card expired.", "Checkout failed because the card expired."],
  ["In today's fast-paced digital world, backups matter.", "Backups matter."],
  [
    "Let me start by giving some background. Our team builds the billing system.",
    "Our team builds the billing system.",
  ],
  ["I think that it might possibly be a good idea to consider hiring.", "We should consider hiring."],
  ["The vast majority of our customers find the product easy to use.", "Most customers find the product easy to use."],
  [
    "Failure to remit payment may result in the termination of your service.",
    "If you do not pay, we may end your service.",
  ],
  ["There is insufficient evidence to support the claim.", "There is not enough evidence to support the claim."],
  ["Run `not ready` now, please.", "Run `not ready` now."],
  [
    "Der Wagen steht seit gestern vor dem Haus meiner Eltern.",
    "Das Auto steht seit gestern vor dem Haus meiner Eltern.",
  ],
])("accepts “%s” → “%s”", (before, after) => {
  expect(checkEdit(before, after)).toEqual([]);
});

test.each([
  [
    ["wording", "shorter"],
    "We met Tom and Ingrid, who may sell the old farm, at the station.",
    "We met Tom at the station.",
  ],
  [["wording", "longer"], "We met Tom at the station.", "We met Tom, who may not stay long in Oslo, at the station."],
  [["wording", "tone"], "You must send me the file today.", "Could you please send me the file today?"],
  [["wording", "tone"], "The figure is wrong.", "The figure may be wrong."],
  [["wording", "language"], "We do not ship the update to Munich.", "Wir liefern das Update nicht nach München."],
])("a skill that changes %j may turn “%s” into “%s”", (expectedChanges, before, after) => {
  expect(checkEdit(before, after, expectedChanges)).toEqual([]);
});

test.each(["shorter", "longer", "tone"])("a skill that changes %s may not reverse a negation", (change) => {
  expect(listCodes("We will not renew the lease.", "We will renew the lease.", ["wording", change])).toEqual([
    "negation-changed",
  ]);
});

test("a summary may not drop a hedge and keep its claim", () => {
  const before = "The trial ended in June after two years of work. The drug may cause headaches.";
  expect(listCodes(before, "The drug causes headaches.", ["wording", "shorter"])).toEqual(["certainty-changed"]);
});

describe("a finding", () => {
  const before = "Teh tests are green on every platform. Do not ship before the review is done, as agred.";
  const after = "The tests are green on every platform. Do ship before the review is done, as agreed.";

  test("quotes both sides", () => {
    expect(checkEdit(before, after).map(({ message }) => message)).toEqual([
      "A negation changed: “Do not ship before” became “Do ship before”.",
    ]);
  });

  test("undoes only the change that caused it", () => {
    const [{ changes }] = checkEdit(before, after);
    const kept = diffWords(before, after).filter((_, index) => !changes.includes(index));
    expect(applyChanges(before, kept)).toBe(after.replace("Do ship", "Do not ship"));
  });
});

test("a name from the rest of the note is not invented", () => {
  const note = "Ingrid runs the lab.\n\nI wrote to her about the samples.";
  const { passage } = selectPassage(note, note.indexOf("I wrote"), note.length);
  const changes = diffWords(passage.text, "I wrote to Ingrid about the samples.");
  expect(runChecks(REWRITE_CHECKS, { passage, changes })).toEqual([]);
});
