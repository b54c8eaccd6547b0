/** The model's check of the meaning, in the dialog and in the note. */
import { createNoteReviewDriver } from "../support/browser/note-review-driver.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createMeaningAnswer, createMeaningScript } from "../support/servers/meaning-replies.ts";

const createPreviewFixture = usePreviewFixtures();

const PASSAGE = "The mayor opened the new school. It is a fact that the hall is large.";
const REPLY = "The mayor painted the new school. The hall is large.";

async function startRun(meaningCheck: string, getScript = createMeaningScript(/painted/)) {
  const fixture = await createPreviewFixture(PASSAGE, { settings: { meaningCheck } });
  const { promise, resolve: sendAnswers } = Promise.withResolvers<void>();
  fixture.model.meaningScript = (question, body) => ({ ...getScript(question, body), silentUntil: promise });
  fixture.model.reply(REPLY);
  await fixture.host.selectText(PASSAGE);
  await fixture.runSkill();
  return { ...fixture, ...createNoteReviewDriver(fixture), sendAnswers };
}

test("the diff is shown while the model checks, and its finding can be undone", async () => {
  const { host, changes, getButton, waitForText, sendAnswers } = await startRun("local");
  await waitForText("The model is checking: sentence 1 of 2");
  expect(await changes.count()).toBe(2);
  await getButton("Attempt 1: checking").waitFor();
  sendAnswers();
  await waitForText("The model read 2 changed sentences, and doubts 1.");
  await waitForText(/The model reads another meaning: “The mayor opened.*became “The mayor painted/);
  await getButton("Undo").click();
  await getButton("Attempt 1: clean").waitFor();
  await getButton("Replace").click();
  expect(await host.getText()).toBe(REPLY.replace("painted", "opened"));
});

test("a check that a click started continues in the note, where Accept all leaves its finding", async () => {
  const { host, model, getButton, getBarButton, waitForStatus, sendAnswers } = await startRun("manual");
  await getButton("Attempt 1: clean").waitFor();
  expect(model.meaningChecks).toEqual([]);
  await getButton("Check meaning").click();
  await getButton("Review in note").click();
  await getBarButton("Stop checking").waitFor();
  sendAnswers();
  await waitForStatus("The model read 2 changed sentences");
  await getBarButton("Accept all").click();
  expect(await host.getText()).toBe(REPLY.replace("painted", "opened"));
});

test("a model that finds everything different is named, and raises no finding", async () => {
  const { getButton, waitForText, sendAnswers } = await startRun("local", (_, body) => createMeaningAnswer(body, 4));
  sendAnswers();
  await waitForText("scripted cannot judge meaning");
  expect(await getButton("Undo").count()).toBe(0);
});
