import { startScriptedServer } from "../../../../tests/support/servers/scripted.ts";
import { createDeferredReply } from "../../../../tests/support/servers/deferred-reply.ts";
import { createSessionFixture } from "../../../../tests/support/session-fixture.ts";
import { waitUntil } from "../../../../tests/support/wait-until.ts";
import { selectPassage } from "../../passage/passage.ts";
import { getUsableReview } from "../state.ts";
import { createAnswerOptions, createWriteNowOptions, getQuestions, listAnsweredTurns } from "./conversation.ts";
import { getMainAction } from "./main-action.ts";

const SCENE = "Mara walked into the kitchen. She was very angry at her brother. The kettle was really loud.";
const CRITIQUE =
  'The scene tells us what Mara feels. "She was very angry at her brother" names the emotion, where a gesture could show it. The kettle is a good detail, so use it.';

let model;
beforeEach(async () => (model = await startScriptedServer()));
afterEach(() => model.close());

function createFixture(outputKind, text = SCENE) {
  const { passage } = selectPassage(text, 0, text.length);
  const { session } = createSessionFixture(model.url, {
    parameters: { passage, outputKind },
    isPrefetchEnabled: () => false,
  });
  const runAttempt = (reply, options) => (model.reply(reply), session.startAttempt(options));
  return { session, runAttempt, getText: () => getUsableReview(session.getState())?.getResult() };
}

test.each(["feedback", "document", "properties"])("the prompt for %s does not demand the text alone", async (kind) => {
  await createFixture(kind).runAttempt("a: 1");
  expect(JSON.stringify(model.requests[0].body.messages)).not.toContain("new text only");
});

test("switching the kind sends nothing, and switching back restores the edits", async () => {
  const { session, runAttempt, getText } = createFixture("rewrite", "It is really good. %%mine%%");
  await runAttempt("<think>Hm.</think>Here is the revised text:\n\nIt is good.");
  session.dispatch({ type: "edit", text: "It is fine. %%mine%%" });
  session.setOutputKind("document");
  expect(getText()).toBe("Here is the revised text:\n\nIt is good.");
  session.setOutputKind("rewrite");
  expect(getText()).toBe("It is fine. %%mine%%");
  expect(model.requests).toHaveLength(1);
});

test("a document that becomes a rewrite keeps the passage's comments", async () => {
  const { session, runAttempt, getText } = createFixture("document", "It is really good. %%mine%%");
  await runAttempt("It is good.");
  session.setOutputKind("rewrite");
  expect(getText()).toBe("It is good. %%mine%%");
});

test("a reply that arrives after a switch is parsed as the new kind", async () => {
  const { session, runAttempt, getText } = createFixture("document");
  const deferred = createDeferredReply("Here:\n```yaml\nmood: tense\n```");
  const result = runAttempt(deferred.script);
  await waitUntil(() => model.requests.length > 0);
  session.setOutputKind("properties");
  deferred.release();
  await result;
  expect(getText()).toBe("mood: tense\n");
});

test("a rejected property is left out of the result", async () => {
  const { session, runAttempt, getText } = createFixture("properties");
  await runAttempt("mood: tense\ntags: [a]\npov: Mara");
  session.dispatch({ type: "choose", changes: [1], accept: false });
  expect(getText()).toBe("mood: tense\npov: Mara\n");
});

test.each([
  ["Mara stormed into the kitchen, furious at her brother. The kettle shrieked.", "replace"],
  [CRITIQUE, "insertBelow"],
  [`${SCENE}\n\n${CRITIQUE} Also vary the sentence length, because all three have the same shape.`, "insertBelow"],
  ["Paris is the capital of France, and lies on the Seine.", "insertBelow"],
  ["Why is Mara angry at her brother, and which tone do you want for this scene?", undefined],
  ["好的。你希望这段文字是什么语气？读者是谁？", undefined],
])("the main action of the rewrite %j is %s", async (reply, actionId) => {
  const { session, runAttempt } = createFixture("rewrite");
  await runAttempt(reply);
  expect(getMainAction(session.getState())?.id).toBe(actionId);
});

test.each([
  ["rewrite", "where is teh key", "Where is the key?", false],
  ["rewrite", "Could you possibly tell me where the key is?", "Where did you put the key?", false],
  ["document", "", "Before I write:\n\n1. Who reads it?\n2. Which tone?\n   - Formal\n   - Warm", true],
  ["document", "", "Quelques questions :\n\n- Pour qui écrivez-vous ?", true],
  ["document", "", `# Letter\n\n${SCENE}\n\n${SCENE}\n\nShall I shorten it?`, false],
  ["document", "", '"Where were you?" she asked.', false],
  ["rewrite", SCENE, "Please provide the text that you want me to edit.", true],
  ["rewrite", "pls provide teh figures by monday", "Please provide the figures by Monday.", false],
  ["feedback", SCENE, "What kind of feedback do you want?", true],
  [
    "feedback",
    SCENE,
    '1. "very angry" is told. Can you show it?\n2. "really loud" is weak. What does it sound like?',
    false,
  ],
  ["properties", SCENE, "Which properties should I fill?", true],
  ["properties", SCENE, "Question: which properties should I fill?", true],
  ["properties", SCENE, "title: Who left the kettle on?\nmood: tense", false],
])("a %s of %j with the reply %j asks questions: %s", async (kind, text, reply, expected) => {
  const { session, runAttempt } = createFixture(kind, text);
  await runAttempt(reply);
  expect(getQuestions(session.getState())).toBe(expected ? reply : null);
});

test("answers are sent as typed, and Write it now ends the interview", async () => {
  const { session, runAttempt } = createFixture("document");
  await runAttempt("Who reads it?");
  await runAttempt("How long?", createAnswerOptions(session.getState(), "1. Children\n  2. Parents\n"));
  await runAttempt("Why is the kettle loud?", createWriteNowOptions(session.getState(), "Short"));
  expect(model.requests[2].body.messages.slice(2).map(({ content }) => content)).toEqual([
    "Who reads it?",
    "1. Children\n  2. Parents\n",
    "How long?",
    expect.stringMatching(/^Short\n\n.*Write it now/),
  ]);
  expect(listAnsweredTurns(session.getState())).toHaveLength(2);
  expect(getQuestions(session.getState())).toBeNull();
});

test("a rewrite after a question keeps the passage's comments, which are never sent", async () => {
  const { session, runAttempt, getText } = createFixture("rewrite", "It is really good. %%SECRET%%");
  await runAttempt("Which tone do you prefer?");
  await runAttempt("It is good.", createAnswerOptions(session.getState(), "Plain"));
  expect(getText()).toBe("It is good. %%SECRET%%");
  expect(JSON.stringify(model.requests)).not.toContain("SECRET");
});
