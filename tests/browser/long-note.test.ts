import { createPreviewFixture } from "../support/browser/preview-fixture.ts";
import { correctTypos, echoCorrections, getSentPassage } from "../support/servers/echo.ts";
import { waitUntil } from "../support/wait-until.ts";

const NAMES = ["Ada", "Ben", "Cleo", "Dan", "Eve", "Finn"];
const PARAGRAPHS = NAMES.map((name) =>
  `${name} saw teh harbour. ${`Then ${name} walked along the old wall. `.repeat(28)}`.trim(),
);
const NOTE = PARAGRAPHS.join("\n\n");

const correctExcept = (...names) =>
  PARAGRAPHS.map((text, index) => (names.includes(NAMES[index]) ? text : correctTypos(text))).join("\n\n");

let fixture;
beforeEach(async () => {
  fixture = await createPreviewFixture(NOTE);
  await fixture.host.setSelection([NOTE.length, 0]);
});
afterEach(() => fixture.close());

const takeSentNames = () => fixture.model.requests.splice(0).map((request) => getSentPassage(request).split(" ")[0]);

test("groups are reviewed as they end, Replace keeps the rest running, and a second pass skips what has passed", async () => {
  const {
    host,
    model,
    page,
    changes,
    startRun,
    runSkill,
    pressKey,
    getButton,
    waitForText,
    waitForResult,
    waitForClose,
  } = fixture;
  const gates = { Cleo: Promise.withResolvers(), Dan: Promise.withResolvers() };
  echoCorrections(model, (passage) => ({ until: gates[passage.split(" ")[0]]?.promise }));
  await startRun("proofread");
  await waitForText("2 of 6 parts ready");
  for (const key of ["ArrowDown", "ArrowDown", "Space"]) await pressKey(key);
  gates.Cleo.resolve();
  await waitForText("3 of 6 parts ready");
  expect(await changes.evaluateAll((els) => els.map((el) => el.ariaChecked))).toEqual(["true", "false", "true"]);
  expect(await page.evaluate(() => document.activeElement.dataset.change)).toBe("1");

  await pressKey("Control+Enter");
  await waitUntil(() => model.requests.length === 5);
  expect(await host.getText()).toBe(correctExcept("Ben", "Dan", "Eve", "Finn"));
  gates.Dan.resolve();
  await waitForResult();
  await pressKey("Control+Enter");
  await waitForClose();
  expect(await host.getText()).toBe(correctExcept("Ben"));
  expect(takeSentNames()).toEqual(["Ada", "Ben", "Cleo", "Dan", "Dan", "Eve", "Finn"]);

  await host.setSelection([0, NOTE.length]);
  await runSkill("proofread");
  await waitForText("Skipped 5 blocks");
  expect(takeSentNames()).toEqual(["Ben"]);
  await getButton("Send all blocks").click();
  await waitForText("6 of 6 parts ready");
  expect(takeSentNames().sort()).toEqual(NAMES);
});

test("a run starts at the visible text, and a failed group runs again alone", async () => {
  const { host, model, page, changes, runSkill, getButton, waitForText, waitForAttempt } = fixture;
  echoCorrections(model, (passage) => passage.startsWith("Ben") && { status: 500, body: { error: "out of memory" } });
  await page.locator(".cm-line", { hasText: "Dan saw" }).evaluate((el) => {
    el.scrollIntoView({ block: "start" });
    el.closest(".cm-scroller").scrollTop += 10;
  });
  await runSkill("proofread");
  await waitForText("Part 2 of 6 did not finish");
  expect(takeSentNames()).toEqual(["Dan", "Eve", "Finn", "Ada", "Ben", "Cleo"]);

  echoCorrections(model);
  await page.getByText("5 of 6 parts ready, 1 failed").click();
  await getButton("Run again: part 2").click();
  await waitForAttempt("2 / 2");
  expect(takeSentNames()).toEqual(["Ben"]);
  expect(await changes.count()).toBe(6);
  expect(await host.getText()).toBe(NOTE);
});

test("a warm-up has none of the passage, and Context shows the prompt of one group", async () => {
  const { host, model, chooseSkill, pressKey, getButton, waitForResult, waitForText } = fixture;
  await host.syncSettings({ warmUp: true, prepareNext: false });
  echoCorrections(model);
  await chooseSkill("proofread");
  await waitUntil(() => JSON.stringify(model.warmUps).includes("(your passage)"));
  expect(JSON.stringify(model.warmUps)).not.toContain("harbour");
  await pressKey("Enter");
  await waitForResult();
  await getButton("Context").click();
  await waitForText("The passage is sent in several requests.");
});

test("in the note, accepting the finished groups leaves the others running", async () => {
  const { host, model, page, startRun, getButton } = fixture;
  const { promise, resolve } = Promise.withResolvers();
  echoCorrections(model, (passage) => passage.startsWith("Cleo") && { until: promise });
  await startRun("proofread");
  await getButton("Review in note").click();
  await page.locator(".skill-runner-review-bar").getByText("2 of 6 parts ready").click();
  await page.getByRole("button", { name: "Accept all" }).click();
  expect(await host.getText()).toBe(correctExcept("Cleo", "Dan", "Eve", "Finn"));
  resolve();
  await page.getByText("4 changes left").waitFor();
  await page.getByRole("button", { name: "Accept all" }).click();
  expect([await host.getText(), takeSentNames()]).toEqual([correctExcept(), NAMES]);
});
