/** The unselected text between several selections, through follow-ups and changes of the output kind. */
import { startScriptedServer } from "../../../../tests/support/servers/scripted.ts";
import { createSessionFixture } from "../../../../tests/support/session-fixture.ts";
import { selectPassage } from "../../passage/passage.ts";
import { createFollowUpOptions } from "../attempt-options.ts";
import { getUsableReview } from "../state.ts";
import { createAnswerOptions } from "./conversation.ts";

const createNote = (adverb) => `The ferry is ${adverb}late.\n\nUnselected words.\n\nThe harbour is ${adverb}closed.`;
const NOTE = createNote("really ");
const REPLIES = ["The ferry is late.", "The harbour is closed."];

let model;
beforeEach(async () => (model = await startScriptedServer()));
afterEach(async () => {
  await model.close();
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain("Unselected");
});

async function rewriteSelections() {
  const gaps = [{ from: NOTE.indexOf("\n"), to: NOTE.indexOf("The harbour") }];
  const parameters = { passage: selectPassage(NOTE, 0, NOTE.length).passage, gaps };
  const { session, runAttempt } = createSessionFixture(model.url, { parameters, isPrefetchEnabled: () => false });
  model.reply(...REPLIES);
  await runAttempt();
  return { session, runAttempt, getText: () => getUsableReview(session.getState())?.getResult() };
}

test("a refined rewrite that is run again as a document sends only its selections", async () => {
  const { session, runAttempt } = await rewriteSelections();
  model.reply(...REPLIES, "A document.");
  await runAttempt(createFollowUpOptions(session.getState(), "Again"));
  session.setOutputKind("document");
  await runAttempt();
  expect(model.requests.at(-1).body.messages.at(-2).content).toBe(REPLIES.join("\n\n"));
});

test("a rewrite that becomes a document has only its selections, and can be refined", async () => {
  const { session, runAttempt, getText } = await rewriteSelections();
  session.setOutputKind("document");
  expect(getText()).toBe(REPLIES.join("\n\n"));
  model.reply("A document.");
  await runAttempt(createFollowUpOptions(session.getState(), "Longer"));
  expect(getText()).toBe("A document.");

  session.setOutputKind("rewrite");
  model.reply(...REPLIES);
  await runAttempt();
  expect(getText()).toBe(createNote(""));
});

test("an answer to a rewrite keeps the unselected text in the result", async () => {
  const { session, runAttempt, getText } = await rewriteSelections();
  model.reply(...REPLIES);
  await runAttempt(createAnswerOptions(session.getState(), "Keep it plain"));
  expect(getText()).toBe(createNote(""));
  expect(model.requests.at(-1).body.messages.at(-1).content).toContain("Keep it plain");
});
