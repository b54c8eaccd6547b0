/** `check --meaning` and `run --meaning`. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createCliFixture } from "../support/cli-fixture.ts";
import { createMeaningAnswer, createMeaningScript } from "../support/servers/meaning-replies.ts";
import { startScriptedServer } from "../support/servers/scripted.ts";

const BEFORE = "The mayor opened the new school.\n";
const CHANGED = "The mayor painted the new school.\n";
const FAITHFUL = "The mayor inaugurated the new school.\n";
const PAIRS = [CHANGED, FAITHFUL, BEFORE.replace("opened", "never opened")]
  .map((after, id) => JSON.stringify({ id, before: BEFORE, after }))
  .join("\n");

let cli, model;
beforeEach(async () => {
  model = await startScriptedServer();
  model.meaningScript = createMeaningScript(/painted|never/);
  cli = await createCliFixture({ "before.md": BEFORE, "after.md": CHANGED, "pairs.jsonl": PAIRS });
});
afterEach(() => Promise.all([cli.close(), model.close()]));

async function runWithModel(...args) {
  const { stdout, ...rest } = await cli.run([...args, "--meaning", "--json", "--base-url", model.url]);
  const lines = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { ...rest, codes: lines.map(({ problems }) => problems.map(({ code }) => code)) };
}
const readNote = () => readFile(join(cli.home, "before.md"), "utf8");
const useWeakModel = () => (model.meaningScript = (_, body) => createMeaningAnswer(body, 4));

test("check reports what only the model finds", async () => {
  expect((await cli.run(["check", "before.md", "after.md"])).code).toBe(0);
  expect(await runWithModel("check", "before.md", "after.md")).toMatchObject({ code: 1, codes: [["meaning-changed"]] });
});

test("check --pairs reports each pair once", async () => {
  expect((await runWithModel("check", "--pairs", "pairs.jsonl")).codes).toEqual([
    ["meaning-changed"],
    [],
    ["negation-changed"],
  ]);
});

test("check --pairs says once that a weak model cannot judge, and keeps the rules' findings", async () => {
  useWeakModel();
  expect(await runWithModel("check", "--pairs", "pairs.jsonl")).toEqual({
    code: 1,
    codes: [[], [], ["negation-changed"]],
    stderr: "warning: scripted cannot judge meaning: it failed a test on known edits.\n",
  });
});

test("check fails if the server is down", async () => {
  await model.close();
  expect(await runWithModel("check", "before.md", "after.md")).toMatchObject({ code: 1, codes: [["unreachable"]] });
});

test("check refuses a connection flag without --meaning", async () => {
  expect((await cli.run(["check", "before.md", "after.md", "--model", "x"])).code).toBe(2);
});

test.each([
  [CHANGED, BEFORE, ["meaning-changed", "not-written"]],
  [FAITHFUL, FAITHFUL, []],
])("run --write waits for the verdict on “%s”", async (reply, expectedNote, expectedCodes) => {
  model.reply(reply);
  expect((await runWithModel("run", "simplify", "before.md", "--write")).codes).toEqual([expectedCodes]);
  expect(await readNote()).toBe(expectedNote);
});

test("run --write does not write what the model could not judge", async () => {
  useWeakModel();
  model.reply(FAITHFUL);
  expect((await runWithModel("run", "simplify", "before.md", "--write")).codes).toEqual([
    ["cannot-judge-meaning", "not-written"],
  ]);
  expect(await readNote()).toBe(BEFORE);
});

test("run asks nothing without --meaning", async () => {
  model.reply(CHANGED);
  expect((await cli.run(["run", "simplify", "before.md", "--base-url", model.url])).stdout).toBe(CHANGED);
  expect(model.meaningChecks).toEqual([]);
});
