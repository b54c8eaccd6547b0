/** The preview dialog: how it renders a reply, and its actions. */
import { createPreviewDriver, WHOLE_PASSAGE_SETTINGS } from "../support/browser/preview-fixture.ts";
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { createDeferredReply } from "../support/servers/deferred-reply.ts";
import { waitUntil } from "../support/wait-until.ts";

const createFixture = usePreviewFixtures();
const PASSAGE = "The quick fox crossed the wide field at dawn, and the old dog watched it from the porch until noon.";
const REPLY = "The swift fox crossed the wide field at dawn, and the young dog watched it from the porch until dusk.";

async function openPreview(passage, replies, options = {}) {
  const fixture = await createFixture(passage, options);
  fixture.model.reply(...replies);
  await fixture.host.setSelection([0, passage.length]);
  await fixture.runSkill();
  return fixture;
}

const getMarkedText = async ({ preview }) => ({
  del: await preview.locator("del").allTextContents(),
  ins: await preview.locator("ins").allTextContents(),
});

describe("the diff", () => {
  test.each([
    [
      "one word in a long paragraph",
      `${PASSAGE} ${PASSAGE}`,
      `${PASSAGE} ${PASSAGE.replace("old", "grey")}`,
      "old",
      "grey",
    ],
    [
      "a link's target",
      "Please see [the plan](a) before the meeting.",
      "Please see [the plan](b) before the meeting.",
      "a",
      "b",
    ],
    ["Russian", "Мы долго шли по тёмному лесу домой.", "Мы долго шли по густому лесу домой.", "тёмному", "густому"],
    ["Chinese", "我们今天下午在图书馆学习历史。", "我们今天下午在图书馆学习数学。", "历史", "数学"],
    ["a family emoji", "Here we all are 👨‍👩‍👧 at the lake.", "Here we all are 👨‍👩‍👦 at the lake.", "👨‍👩‍👧", "👨‍👩‍👦"],
  ])("marks whole words: %s", async (_, passage, reply, del, ins) => {
    expect(await getMarkedText(await openPreview(passage, [reply]))).toEqual({ del: [del], ins: [ins] });
  });

  test("Arabic reads from right to left", async () => {
    const fixture = await openPreview("ذهب الولد الصغير إلى المدرسة في الصباح.", [
      "ذهب الولد الكبير إلى المدرسة في الصباح.",
    ]);
    expect(await getMarkedText(fixture)).toEqual({ del: ["الصغير"], ins: ["الكبير"] });
    const [del, ins] = await Promise.all(["del", "ins"].map((tag) => fixture.preview.locator(tag).boundingBox()));
    expect(ins.x).toBeLessThan(del.x);
  });

  test("of three changes, exactly the two accepted are shown as the result and written", async () => {
    const { changes, host, getButton, pressKey, preview, waitForText } = await openPreview(PASSAGE, [REPLY]);
    await changes.nth(1).click();
    await waitForText("2 of 3 changes");
    const expected = REPLY.replace("young", "old");
    await getButton("Result").click();
    expect(await preview.locator(".skill-runner-text").textContent()).toBe(expected);
    await pressKey("Control+Enter");
    expect(await host.getText()).toBe(expected);
  });

  test("changes are toggled by keyboard, also side by side, and expose their state to screen readers", async () => {
    const { host, pressKey, preview } = await openPreview(PASSAGE, [REPLY]);
    for (const key of ["ArrowDown", "Space", "Control+2", "ArrowUp", "Space"]) await pressKey(key);
    expect(await preview.getByRole("checkbox", { checked: false }).allTextContents()).toEqual([
      "quick",
      "noon",
      "quick",
      "noon",
    ]);
    await pressKey("Control+1");
    await preview.getByRole("checkbox", { name: /delete old\s+insert young/, checked: true }).waitFor();
    await pressKey("Control+Enter");
    expect(await host.getText()).toBe(PASSAGE.replace("old", "young"));
  });

  test("a long unchanged range is collapsed, and can be expanded", async () => {
    const middle = Array.from({ length: 40 }, (_, index) => `Line ${index} stays as it is, word for word.`).join("\n");
    const { preview, getButton } = await openPreview(`${PASSAGE}\n${middle}\nThe old end.`, [
      `${REPLY}\n${middle}\nThe new end.`,
    ]);
    expect(await preview.getByText("Line 20 stays").count()).toBe(0);
    await getButton(/Show \d+ unchanged words/).click();
    const lines = await preview.locator(".skill-runner-diff .skill-runner-line").allTextContents();
    expect(lines.slice(1, -1).join("\n")).toBe(middle);
  });

  test("a reply with little in common with the passage opens on the Result view", async () => {
    const { preview } = await openPreview(PASSAGE, ["Ein flinker Fuchs lief im Morgengrauen über das weite Feld."]);
    expect(await preview.getByRole("button", { pressed: true }).textContent()).toBe("Result");
  });
});

describe("findings", () => {
  const passage = "We met on 12 March and it was really quite useful, so please see [[Plan]] for what comes next.";
  const broken = "We met on 21 March and it was useful, so please see below for what comes next.";

  test("each finding links to its change and is undone with one click, and the switcher marks clean attempts", async () => {
    const { host, preview, pressKey, getButton, waitForAttempt, page } = await openPreview(passage, [
      passage.replace("really quite ", ""),
      broken,
    ]);
    await pressKey("Control+r");
    await waitForAttempt("2 / 2");
    await getButton("Attempt 1: clean").waitFor();
    await getButton("Attempt 2: 2 findings").waitFor();
    const getFinding = (text) => preview.locator(".skill-runner-findings .skill-runner-message", { hasText: text });
    await getFinding("[[Plan]]").getByText("Show").click();
    expect(await page.evaluate("document.activeElement.querySelector('del').textContent")).toContain("[[");
    await getFinding("[[Plan]]").getByText("Undo").click();
    await getFinding("12").getByText("Undo").click();
    await getButton("Attempt 2: clean").waitFor();
    await pressKey("Control+Enter");
    expect(await host.getText()).toBe(passage.replace("really quite ", ""));
  });

  test("in a long text, a finding is removed when its change is rejected", async () => {
    const longText = Array.from({ length: 400 }, (_, index) => `Paragraph ${index} stays as it is.`).join("\n\n");
    const reply = `${passage.replace("12", "21")}\n\n${longText}`;
    const { getButton, changes, waitForText } = await openPreview(
      `${passage}\n\n${longText}`,
      [{ text: reply, chunks: [reply] }],
      { settings: WHOLE_PASSAGE_SETTINGS },
    );
    await getButton("Attempt 1: 1 finding").waitFor();
    await changes.first().click();
    await getButton("Attempt 1: clean").waitFor();
    await waitForText("0 of 1 change");
  });

  test("active content is shown as text and flagged", async () => {
    const reply = `${PASSAGE} <img src="https://example.invalid/x" onerror="alert(1)"> ![](https://example.invalid/y.png)`;
    const { host, preview, getButton } = await openPreview(PASSAGE, [reply]);
    for (const view of ["Diff", "Side by side", "Result"]) {
      await getButton(view).click();
      expect(await preview.locator(".skill-runner-body").textContent()).toContain("<img src=");
    }
    expect(await preview.locator("img").count()).toBe(0);
    expect(await preview.locator(".skill-runner-findings .skill-runner-message").count()).toBeGreaterThanOrEqual(2);
    expect(host.ioLog.filter((call) => call.includes("example.invalid"))).toEqual([]);
  });
});

describe("reply handling", () => {
  test("reasoning and commentary can be read, and are never written", async () => {
    const chunks = ["<thi", "nk>Let me see.</th", `ink>Here is the revised text:\n\n${REPLY}`];
    const { host, pressKey, waitForText, preview } = await openPreview(PASSAGE, [{ text: chunks.join(""), chunks }]);
    await waitForText("Here is the revised text:");
    await preview.getByText("The model's reasoning").click();
    await waitForText("Let me see.");
    await pressKey("Control+Enter");
    expect(await host.getText()).toBe(REPLY);
  });

  test("a cut-off reply cannot be applied until it is edited", async () => {
    const { host, page, pressKey, getButton, waitForText } = await openPreview(PASSAGE, [
      { text: "The swift fox", finish: "length" },
    ]);
    await waitForText("cut off");
    expect([await getButton("Replace").isDisabled(), await getButton("Insert below").isDisabled()]).toEqual([
      true,
      true,
    ]);
    await pressKey("Control+Enter");
    expect(await host.getText()).toBe(PASSAGE);
    await pressKey("Control+e");
    await pressKey("Control+End");
    await page.keyboard.type(" ran.");
    await pressKey("Control+Enter");
    expect(await host.getText()).toBe("The swift fox ran.");
  });

  test("when reasoning exhausts the output limit, a retry with a larger limit is offered", async () => {
    const { model, getButton, waitForText, waitForAttempt } = await openPreview(PASSAGE, [
      { text: "", reasoning: "Hmm.", finish: "length" },
      REPLY,
    ]);
    await waitForText("on reasoning");
    await getButton("Retry with a larger limit").click();
    await waitForAttempt("2 / 2");
    const [first, second] = model.requests.map(({ body }) => body.options.num_predict);
    expect(second).toBe(2 * first);
  });

  test.each([
    ["an empty reply", "", "empty reply"],
    ["reasoning that never closes", "<think>Hmm, so", "only reasoning"],
  ])("%s is never offered as a rewrite", async (_, reply, message) => {
    const { getButton, waitForText } = await openPreview(PASSAGE, [reply]);
    await waitForText(message);
    expect(await getButton("Replace").isDisabled()).toBe(true);
  });

  test("a refusal is shown as one", async () => {
    const connections = [
      { id: "ollama", name: "Gateway", kind: "openai", baseUrl: "127.0.0.1:11434", model: "scripted" },
    ];
    const { getButton, waitForText } = await openPreview(PASSAGE, [{ text: "I cannot", finish: "content_filter" }], {
      settings: { connections },
    });
    await waitForText("declined");
    expect([await getButton("Replace").isDisabled(), await getButton("Copy").isDisabled()]).toEqual([true, true]);
  });
});

describe("attempts", () => {
  test("edits and choices belong to their attempt, and survive switching attempts, Copy, Escape and an outside click", async () => {
    const { host, page, changes, pressKey, getButton, waitForAttempt, preview, reopenPreview, waitForClose } =
      await openPreview(PASSAGE, [REPLY, "A fox ran."]);
    await changes.first().click();
    await pressKey("Control+r");
    await waitForAttempt("2 / 2");
    await pressKey("Control+e");
    await pressKey("Control+End");
    await page.keyboard.type(" Fast.");
    await pressKey("Control+Shift+C");
    await waitUntil(async () => (await host.readClipboard()) === "A fox ran. Fast.");
    await pressKey("Escape");
    await waitForClose();
    await reopenPreview();
    await page.mouse.click(5, 5);
    await waitForClose();
    await reopenPreview();
    await getButton("Edit").click();
    expect(await preview.locator("textarea").inputValue()).toBe("A fox ran. Fast.");
    await getButton("Discard my edits").click();
    expect(await preview.locator("textarea").inputValue()).toBe("A fox ran.");
    await getButton("Restore my edits").click();
    expect(await preview.locator("textarea").inputValue()).toBe("A fox ran. Fast.");
    await getButton("Previous attempt").click();
    expect(await preview.locator("textarea").inputValue()).toBe(REPLY.replace("swift", "quick"));
  });

  test("Refine starts from the text on screen, and is diffed against the passage", async () => {
    const fixture = await openPreview(PASSAGE, [REPLY, PASSAGE.replace("noon", "one")]);
    await fixture.changes.first().click();
    await fixture.pressKey("Control+l");
    await fixture.page.keyboard.type("end earlier\n");
    await fixture.waitForAttempt("2 / 2");
    const [first, second] = fixture.model.requests.map(({ body }) => body.messages);
    expect(second.slice(0, 2)).toEqual(first);
    expect(second[2].content).toContain(REPLY.replace("swift", "quick"));
    expect(second[3].content).toContain("end earlier");
    expect(await getMarkedText(fixture)).toEqual({ del: ["noon"], ins: ["one"] });
    await fixture.waitForText("refined: “end earlier”");
  });

  test("a re-run can go to another connection, model and temperature, and each attempt shows its parameters", async () => {
    const sharedFields = { baseUrl: "127.0.0.1:11434", model: "scripted" };
    const connections = [
      { id: "ollama", name: "Ollama", kind: "ollama", ...sharedFields },
      { id: "b", name: "Studio", kind: "openai", ...sharedFields },
    ];
    const { model, preview, getButton, waitForAttempt, waitForText, pressKey } = await openPreview(
      PASSAGE,
      [REPLY, REPLY],
      {
        settings: { connections },
      },
    );
    await getButton("Another connection, model or temperature").click();
    await preview.getByLabel("Connection", { exact: false }).first().selectOption("b");
    await preview.getByLabel("Model", { exact: true }).fill("bigger");
    await preview.getByLabel("Temperature", { exact: true }).fill("0.9");
    await getButton("Re-run").click();
    await waitForAttempt("2 / 2");
    expect(model.requests[0].body.options.temperature).toBeUndefined();
    expect(model.requests[1]).toMatchObject({
      path: "/v1/chat/completions",
      body: { model: "bigger", temperature: 0.9 },
    });
    await waitForText(/^Studio · bigger · temperature 0.9 · stays on this machine · [\d.]+ s · \d+ tokens in/);
    await pressKey("ArrowLeft");
    await waitForText(/^Ollama · scripted · stays/);
  });

  test("a failed attempt preserves the instruction and the earlier attempts", async () => {
    const fixture = await createFixture(PASSAGE);
    fixture.model.reply(REPLY, { status: 401, body: { error: "no" } }, REPLY);
    await fixture.runSkill("tighten", "be brisk");
    await fixture.pressKey("Control+r");
    await fixture.getButton("Attempt 2: failed").waitFor();
    await fixture.pressKey("Control+r");
    await fixture.waitForAttempt("3 / 3");
    expect(fixture.model.requests[2].body).toEqual(fixture.model.requests[0].body);
    expect(fixture.model.requests[2].body.messages[1].content).toContain("be brisk");
    await fixture.getButton("Attempt 1: clean").waitFor();
  });
});

describe("while a reply is pending", () => {
  test("text streams in with a timer, and Escape stops it, closes the connection and keeps the preview", async () => {
    const { model, startRun, waitForText, pressKey, preview, getButton, waitForResult } = await createFixture(PASSAGE);
    model.reply(createDeferredReply("<result>\nThe swift").script);
    await startRun();
    await waitForText("The swift");
    await waitForText("Writing…");
    expect(await preview.locator(".skill-runner-body").textContent()).toBe("The swift");
    await preview
      .getByRole("timer")
      .getByText(/0\.[2-9] s|[1-9]/)
      .waitFor();
    await pressKey("Escape");
    await waitForResult();
    await waitForText("Stopped.");
    await waitUntil(() => model.requests[0].closed);
    expect(await getButton("Replace").isDisabled()).toBe(true);
  });

  test("two runs can be pending, and each shows a notice without taking the focus", async () => {
    const { host, page, model, startRun, pressKey, waitForClose, waitForResult } =
      await createFixture("One is here.\n\nTwo is here.");
    const replies = [createDeferredReply("One."), createDeferredReply("Two.")];
    model.reply(...replies.map(({ script }) => script));
    for (const [index, text] of ["One is here.", "Two is here."].entries()) {
      await host.selectText(text);
      await startRun();
      await waitUntil(() => model.requests.length > index);
      await pressKey("Control+k");
      await waitForClose();
    }
    expect(await page.locator(".skill-runner-pending").count()).toBe(2);
    await page.locator(".cm-content").focus();
    for (const { release } of replies) {
      release();
      await page.locator(".notice", { hasText: "tighten is ready" }).waitFor();
      expect(await page.evaluate("host.view.hasFocus")).toBe(true);
      await page.locator(".notice button", { hasText: "Review" }).click();
      await waitForResult();
      await pressKey("Control+Enter");
      await waitForClose();
    }
    expect(await host.getText()).toBe("One.\n\nTwo.");
  });

  test("a rate-limit retry delay is shown, and Stop cancels it", async () => {
    const { model, startRun, waitForText, getButton } = await createFixture(PASSAGE);
    model.reply({ status: 429, headers: { "retry-after": "40" }, body: { error: "slow down" } });
    await startRun();
    await waitForText(/limiting the rate.*Trying again in 40 s/);
    await getButton("Stop").click();
    await waitForText("Stopped.");
    expect(model.requests).toHaveLength(1);
  });

  test("a model that is reasoning is shown as thinking, and its reasoning is not shown as the result", async () => {
    const { model, startRun, waitForText, preview } = await createFixture(PASSAGE);
    model.reply({ ...createDeferredReply("").script, reasoning: "Let me see." });
    await startRun();
    await waitForText("Thinking…");
    expect(await preview.locator(".skill-runner-body").textContent()).toBe("");
  });

  test("unloading aborts the request, and leaks no resource", async () => {
    const { host, model, startRun, waitForText } = await createFixture(PASSAGE);
    model.reply(createDeferredReply("The swift").script);
    await startRun();
    await waitForText("The swift");
    await host.unloadPlugin();
    await waitUntil(() => model.requests[0].closed);
    await waitUntil(async () => (await host.listLeaks()).length === 0);
  });
});

test("the last ten runs can be reopened, and Repeat runs the last skill with its instruction", async () => {
  const lines = Array.from({ length: 11 }, (_, index) => `Line number ${index} here.`);
  const { host, page, model, runSkill, pressKey, waitForClose, waitForResult, waitForText } = await createFixture(
    lines.join("\n\n"),
  );
  for (const [index, line] of lines.entries()) {
    model.reply(`Line ${index}.`);
    await host.selectText(line);
    if (index === 0) await runSkill("simplify", "for children");
    else await host.runCommand("repeat").then(waitForResult);
    await pressKey("Escape");
    await waitForClose();
  }
  expect(model.requests[10].body.messages[0]).toEqual(model.requests[0].body.messages[0]);
  expect(model.requests[10].body.messages[1].content).toMatch(/Line number 10 here[^]*for children/);
  await host.runCommand("reopen");
  const rows = page.locator(".suggestion-item");
  await rows.first().waitFor();
  expect(await rows.locator(".skill-runner-option-note").allTextContents()).toEqual(lines.slice(1).reverse());
  await rows.last().click();
  await waitForText("simplify");
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(lines.join("\n\n").replace("Line number 1 here.", "Line 1."));
  expect(host.ioLog.filter((call) => /write/i.test(call))).toEqual([]);
});

test("a follow-up that was typed survives closing, and Ctrl+Enter there sends it instead of replacing", async () => {
  const { host, page, model, pressKey, reopenPreview, waitForAttempt } = await openPreview(PASSAGE, [REPLY, REPLY]);
  await pressKey("Control+l");
  await page.keyboard.type("shorter");
  await pressKey("Escape");
  await reopenPreview();
  await pressKey("Control+l");
  await pressKey("Control+Enter");
  await waitForAttempt("2 / 2");
  expect(model.requests[1].body.messages.at(-1).content).toContain("shorter");
  expect(await host.getText()).toBe(PASSAGE);
});

test("a key that is held down sends one request", async () => {
  const { page, model, waitForAttempt } = await openPreview(PASSAGE, [REPLY, REPLY]);
  await page.keyboard.down("Control");
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("r");
  await waitForAttempt("2 / 2");
  expect(model.requests).toHaveLength(2);
});

test("Tab and Shift+Tab wrap around within the preview", async () => {
  const { page, pressKey, getButton } = await openPreview(PASSAGE, [REPLY]);
  const getFocusedText = () =>
    page.evaluate("document.activeElement.closest('.modal') && document.activeElement.textContent");
  await getButton("Replace").focus();
  await pressKey("Tab");
  expect(await getFocusedText()).toBe("Rewrite");
  await pressKey("Shift+Tab");
  expect(await getFocusedText()).toMatch(/^Replace/);
});

test("text that was removed as commentary can be restored", async () => {
  const reply = `Here is the revised text:\n\n${REPLY}`;
  const { host, getButton, pressKey } = await openPreview(PASSAGE, [reply]);
  await getButton("Use the whole reply").click();
  await pressKey("Control+Enter");
  expect(await host.getText()).toBe(reply);
});

test("Enter and Escape go to an input method that is composing", async () => {
  const { page, model, pressKey, preview } = await openPreview(PASSAGE, [REPLY]);
  await pressKey("Control+l");
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "みじかく", selectionStart: 4, selectionEnd: 4 });
  await pressKey("Enter");
  await pressKey("Escape");
  expect(await preview.getByText("attempt 1 / 1").count()).toBe(1);
  expect(model.requests).toHaveLength(1);
});

test.each([
  ["on a phone", { mobile: true }],
  ["in a small window", { viewport: { width: 700, height: 420 } }],
])("the actions stay in view beside a long result %s", async (_, options) => {
  const { page, getButton } = await openPreview(`${PASSAGE}\n\n`.repeat(60), [`${REPLY}\n\n`.repeat(60)], options);
  const { width, height } = page.viewportSize();
  const modal = await page.locator(".modal").boundingBox();
  for (const name of ["Replace", "Insert below", "Copy", "Re-run", "Context"]) {
    const box = await getButton(name).boundingBox();
    expect(box.x).toBeGreaterThanOrEqual(0);
    expect(box.x + box.width).toBeLessThanOrEqual(width);
    expect(box.y + box.height).toBeLessThanOrEqual(Math.min(height, modal.y + modal.height));
  }
});

test("in a pop-out window, everything opens and works there", async () => {
  const { host, model } = await createFixture(PASSAGE);
  model.reply(REPLY);
  const driver = createPreviewDriver(host, await host.openPopout());
  await host.selectText(PASSAGE);
  await driver.runSkill();
  expect(await host.page.locator(".modal, .prompt").count()).toBe(0);
  await driver.changes.first().click();
  for (const key of ["ArrowDown", "Space", "Control+Enter"]) await driver.pressKey(key);
  await driver.waitForClose();
  expect(await host.getText()).toBe(PASSAGE.replace("noon", "dusk"));
});
