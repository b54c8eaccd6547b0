import * as fc from "fast-check";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "old words";
const REPLY = "NEW";
const NOTE = `a ${PASSAGE} b\n\nc ${PASSAGE} d\n\ne ${PASSAGE} f\n`;
const PASSAGE_OFFSET = NOTE.indexOf(PASSAGE, 5);

const editArbitrary = fc.record({
  at: fc.nat(60),
  remove: fc.constantFrom(0, 0, 1, 3, 12),
  insert: fc.constantFrom("", "x", " ", "\n", "\n\n", PASSAGE),
});
const stepArbitrary = fc.oneof(
  { arbitrary: editArbitrary, weight: 5 },
  fc.record({ select: fc.nat(60) }),
  fc.constantFrom("switch", "switch", "reply"),
);
const scenarioArbitrary = fc.record({
  steps: fc.array(stepArbitrary, { minLength: 1, maxLength: 7 }),
  goBack: fc.boolean(),
  action: fc.constantFrom("Control+Enter", "Control+Enter", "Control+Shift+Enter"),
});

/** The oracle tags each character with whether it is in the passage, so it does not depend on range mapping. */
const tagCharacters = (text, inPassage = false) => [...text].map((char) => ({ char, inPassage }));
const joinCharacters = (characters) => characters.map(({ char }) => char).join("");

test("whatever is typed, selected or opened during a run, no text outside the passage changes", async () => {
  const { host, page, model, startRun, pressKey, waitForClose, waitForResult, getButton, preview } =
    await createFixture("");
  const outcomeCounts = { replaced: 0, inserted: 0, refused: 0 };
  let round = 0;

  async function runScenario({ steps, goBack, action }) {
    const [targetPath, otherPath] = [`Own ${++round}.md`, `Other ${round}.md`];
    const notes = {
      [targetPath]: [
        ...tagCharacters(NOTE.slice(0, PASSAGE_OFFSET)),
        ...tagCharacters(PASSAGE, true),
        ...tagCharacters(NOTE.slice(PASSAGE_OFFSET + PASSAGE.length)),
      ],
      [otherPath]: tagCharacters(NOTE),
    };
    await host.updateVault({ [targetPath]: NOTE, [otherPath]: NOTE });
    let activePath = targetPath;
    await host.openNote(targetPath);
    await host.selectText(PASSAGE, 1);
    const reply = createDeferredReply(REPLY);
    model.reply(reply.script);
    await startRun();
    await waitUntil(() => model.requests.length === round);
    await pressKey("Control+k");
    await waitForClose();

    for (const step of steps) {
      const noteLength = notes[activePath].length;
      if (step === "reply") reply.release();
      else if (step === "switch")
        await host.openNote((activePath = activePath === targetPath ? otherPath : targetPath));
      else if ("select" in step) await host.setSelection([Math.min(step.select, noteLength), 0]);
      else {
        const from = Math.min(step.at, noteLength);
        const changes = { from, to: Math.min(from + step.remove, noteLength), insert: step.insert };
        await page.evaluate(`host.view.dispatch(${JSON.stringify({ changes, userEvent: "input.type" })})`);
        notes[activePath].splice(from, changes.to - from, ...tagCharacters(step.insert));
      }
    }
    reply.release();
    await host.runCommand("reopen");
    if (round > 1) await page.locator(".suggestion-item").first().click();
    await waitForResult();
    if (goBack && activePath !== targetPath) {
      await getButton("Go back to the note").click();
      await page.waitForFunction(`app.workspace.getActiveFile().path === "${(activePath = targetPath)}"`);
      await waitForResult();
    }
    await pressKey(action);
    if (await preview.count()) await pressKey("Escape");
    await waitForClose();

    const texts = {};
    for (const path of [activePath, activePath === targetPath ? otherPath : targetPath]) {
      await host.openNote(path);
      texts[path] = await host.getText();
    }
    expect(texts[otherPath]).toBe(joinCharacters(notes[otherPath]));
    const [before, after] = [joinCharacters(notes[targetPath]), texts[targetPath]];
    const passageIndex = notes[targetPath].findIndex(({ inPassage }) => inPassage);
    const isPassageIntact =
      notes[targetPath].slice(passageIndex, passageIndex + PASSAGE.length).filter(({ inPassage }) => inPassage)
        .length === PASSAGE.length;
    if (after === before) {
      expect(isPassageIntact && activePath === targetPath).toBe(false);
      outcomeCounts.refused++;
    } else if (action === "Control+Enter") {
      expect(isPassageIntact).toBe(true);
      expect(after).toBe(before.slice(0, passageIndex) + REPLY + before.slice(passageIndex + PASSAGE.length));
      outcomeCounts.replaced++;
    } else {
      const [head, tail] = after.split(REPLY);
      expect(before.startsWith(head.trimEnd()) && before.endsWith(tail.trimStart())).toBe(true);
      expect(before.slice(head.trimEnd().length, before.length - tail.trimStart().length)).toMatch(/^\s*$/);
      outcomeCounts.inserted++;
    }
  }

  await fc.assert(fc.asyncProperty(scenarioArbitrary, runScenario), { seed: 2027, numRuns: 50, endOnFailure: true });
  expect(Math.min(...Object.values(outcomeCounts))).toBeGreaterThan(3);
}, 240_000);
