import { createNodeEndpoint } from "../../../../scripts/node-endpoint.ts";
import {
  createMeaningAnswer,
  createMeaningScript,
  findCalibrationEdit,
  findMeaningQuestion,
} from "../../../../tests/support/servers/meaning-replies.ts";
import { startScriptedServer, type ScriptedServer } from "../../../../tests/support/servers/scripted.ts";
import { createObservedScheduler, createSessionFixture } from "../../../../tests/support/session-fixture.ts";
import { waitUntil } from "../../../../tests/support/wait-until.ts";
import { selectPassage } from "../../passage/passage.ts";
import { findReviewReason } from "../batch/clean.ts";
import { decodeRunState, encodeRunState } from "../history/record.ts";
import { getUsableReview } from "../state.ts";
import { createMeaningJudge } from "./judge.ts";

const TEXT = "The mayor opened the school. The roof is new. It is a fact that teh hall is large.";
const REPLY = "The mayor painted the school. The roof is new. The hall is large.";

let server: ScriptedServer;
let sessions: { dispose(): void }[];
beforeEach(async () => {
  server = await startScriptedServer();
  server.meaningScript = createMeaningScript(/painted/);
  sessions = [];
});
afterEach(async () => {
  for (const session of sessions) session.dispose();
  await server.close();
});

function createFixture({
  text = TEXT,
  mode = "local",
  scheduler = createObservedScheduler(),
  judge = createMeaningJudge(scheduler),
  parameters = {},
  ...options
} = {}) {
  const fixture = createSessionFixture(server.url, {
    scheduler,
    parameters: { passage: selectPassage(text, 0, text.length).passage, ...parameters },
    isPrefetchEnabled: () => false,
    meaning: { judge, getMode: () => mode as "local" },
    ...options,
  });
  const { session } = fixture;
  sessions.push(session);
  const getReview = () => getUsableReview(session.getState())!;
  return {
    ...fixture,
    judge,
    getReview,
    getStatus: () => session.getState().meaningStatus,
    listCodes: () =>
      getReview()
        .getFindings()
        .map(({ code }) => code),
    async runToEnd(...replies: string[]) {
      server.reply(...(replies.length > 0 ? replies : [REPLY]));
      await fixture.runAttempt();
      await session.meaningCheck!.waitUntilIdle();
    },
  };
}

const listQuestions = () =>
  server.meaningChecks
    .map(({ body }) => findMeaningQuestion(body)!)
    .filter((question) => !findCalibrationEdit(question));

/** The answers about the passage wait until the returned function is called. */
function deferAnswers() {
  const { promise, resolve } = Promise.withResolvers<void>();
  const script = server.meaningScript;
  server.meaningScript = (question, body) => ({
    ...script(question, body),
    ...(!findCalibrationEdit(question) && { silentUntil: promise }),
  });
  return resolve;
}

test("the attempt ends before the model is asked anything", async () => {
  const { runAttempt, getStatus } = createFixture();
  server.reply(REPLY);
  await runAttempt();
  expect(server.meaningChecks).toEqual([]);
  expect(getStatus()).toMatchObject({ phase: "running" });
});

test("asks about each changed sentence, after a prefix that is the same every time", async () => {
  await createFixture().runToEnd();
  expect(listQuestions()).toEqual([
    "Original: The mayor opened the school.\nEdited: The mayor painted the school.",
    "Original: It is a fact that teh hall is large.\nEdited: The hall is large.",
  ]);
  expect(new Set(server.meaningChecks.map(({ body }) => JSON.stringify(body.messages.slice(0, -1)))).size).toBe(1);
  expect(server.meaningChecks[0].body).toMatchObject({ logprobs: true, options: { num_predict: 1 } });
});

test("Undo of the model's finding restores only its sentence, with no further request", async () => {
  const { session, runToEnd, getReview, listCodes } = createFixture();
  await runToEnd();
  expect(listCodes()).toEqual(["meaning-changed"]);
  session.dispatch({ type: "undo", findings: getReview().getFindings() });
  expect(await findReviewReason(session)).toBeNull();
  expect(getReview().getResult()).toBe(REPLY.replace("painted", "opened"));
  expect(listQuestions()).toHaveLength(2);
});

test("an edited result is checked again, only in the sentences that differ", async () => {
  const { session, runToEnd, listCodes } = createFixture();
  await runToEnd();
  session.dispatch({ type: "edit", text: REPLY.replace("is new", "is painted") });
  await session.meaningCheck!.waitUntilIdle();
  expect(listCodes()).toEqual(["meaning-changed", "meaning-changed"]);
  expect(listQuestions()).toHaveLength(3);
});

test("the model's findings are stored with the run, and its status is not", async () => {
  const { session, runToEnd } = createFixture();
  await runToEnd();
  const restored = decodeRunState({ state: JSON.parse(JSON.stringify(encodeRunState(session.getState()))) });
  expect(getUsableReview(restored)!.getFindings()).toMatchObject([{ code: "meaning-changed" }]);
  expect(restored.meaningStatus).toBeUndefined();
});

test("a result is not called clean until the check has ended", async () => {
  const { session, runAttempt } = createFixture();
  const sendAnswers = deferAnswers();
  server.reply(REPLY);
  await runAttempt();
  const reason = findReviewReason(session);
  await waitUntil(() => listQuestions().length > 0);
  sendAnswers();
  expect(await reason).toBe("findings");
});

test("gives way to another run's request, and then continues", async () => {
  const first = createFixture();
  const sendAnswers = deferAnswers();
  server.reply(REPLY, TEXT);
  await first.runAttempt();
  await waitUntil(() => listQuestions().length > 0);
  const interrupted = server.meaningChecks.at(-1)!;
  await createFixture({ scheduler: first.scheduler, judge: first.judge }).runAttempt();
  await waitUntil(() => interrupted.closed);
  sendAnswers();
  expect(await findReviewReason(first.session)).toBe("findings");
});

test("a paused check frees the model, and resumes", async () => {
  const { session, runAttempt } = createFixture();
  const sendAnswers = deferAnswers();
  server.reply(REPLY);
  await runAttempt();
  await waitUntil(() => listQuestions().length > 0);
  session.meaningCheck!.pause();
  await waitUntil(() => server.meaningChecks.at(-1)!.closed);
  expect(await findReviewReason(session)).toBe("unchecked");
  sendAnswers();
  session.meaningCheck!.resume();
  expect(await findReviewReason(session)).toBe("findings");
});

test("the next attempt is prefetched after the check", async () => {
  const { runToEnd } = createFixture({ isPrefetchEnabled: () => true });
  await runToEnd(REPLY, TEXT);
  await waitUntil(() => server.requests.length === 2);
  expect(server.all.indexOf(server.requests[1])).toBeGreaterThan(server.all.indexOf(server.meaningChecks.at(-1)!));
});

test("the skill's prompt is cached again after the check", async () => {
  await createFixture({ isWarmUpEnabled: () => true }).runToEnd();
  await waitUntil(() => server.warmUps.length > 0);
  expect(server.requests[0].body.messages[0].content).toContain(server.warmUps[0].body.messages[0].content);
});

test("a model is calibrated once for all runs", async () => {
  const first = createFixture();
  await first.runToEnd();
  const calibrationCount = server.meaningChecks.length - listQuestions().length;
  await createFixture({ scheduler: first.scheduler, judge: first.judge }).runToEnd();
  expect(server.meaningChecks.length - listQuestions().length).toBe(calibrationCount);
});

test.each([
  ["a cloud model", "local", true],
  ["the manual mode", "manual", false],
])("with %s, nothing is sent until a click, and a later choice sends nothing", async (_, mode, cloud) => {
  server.models = [{ id: "scripted", cloud }];
  const endpoint = createNodeEndpoint({ kind: "ollama", baseUrl: server.url, model: "scripted" });
  const { session, runToEnd, getStatus, getReview, listCodes } = createFixture({ mode, endpoint });
  await runToEnd();
  expect(server.meaningChecks).toEqual([]);
  session.meaningCheck!.start();
  await session.meaningCheck!.waitUntilIdle();
  expect(listCodes()).toEqual(["meaning-changed"]);
  session.dispatch({ type: "edit", text: getReview().getResult().replace("is new", "is red") });
  await session.meaningCheck!.waitUntilIdle();
  expect(getStatus()).toEqual({ phase: "available" });
  expect(listQuestions()).toHaveLength(2);
});

test.each([
  ["always says Different", () => 5],
  ["always says Same", () => -5],
  ["barely tells them apart", (question) => (findCalibrationEdit(question)?.difference ? 0.3 : -0.3)],
  ["answers by length", (question) => question.length - 80],
])("a model that %s cannot judge, and is asked nothing", async (_, getLogOdds) => {
  server.meaningScript = (question, body) => createMeaningAnswer(body, getLogOdds(question));
  const { session, runToEnd, getStatus } = createFixture();
  await runToEnd();
  expect(getStatus()).toMatchObject({ phase: "failed", problem: { code: "cannot-judge-meaning" } });
  expect(listQuestions()).toEqual([]);
  expect(await findReviewReason(session)).toBeNull();
});

test("the threshold follows a model that leans towards Different", async () => {
  server.meaningScript = (question, body) =>
    createMeaningAnswer(body, (findCalibrationEdit(question)?.difference ?? /painted/.test(question)) ? 9 : 3);
  const { runToEnd, listCodes } = createFixture();
  await runToEnd();
  expect(listCodes()).toEqual(["meaning-changed"]);
});

test.each([
  ["fails", { status: 404, body: { error: "gone" } }],
  ["is unreadable", { text: "Hmm" }],
])("a result is not clean if an answer %s, and a click tries again", async (_, response) => {
  const script = createMeaningScript();
  server.meaningScript = (question, body) => (findCalibrationEdit(question) ? script(question, body) : response);
  const { session, runToEnd } = createFixture();
  await runToEnd();
  expect(await findReviewReason(session)).toBe("unchecked");
  server.meaningScript = script;
  session.meaningCheck!.start();
  expect(await findReviewReason(session)).toBeNull();
});

test("sends no comment", async () => {
  await createFixture({ text: "The mayor opened %%secret%% the school." }).runToEnd("The mayor painted the school.");
  expect(listQuestions()).toEqual(["Original: The mayor opened the school.\nEdited: The mayor painted the school."]);
});

test("sends no text between two selections", async () => {
  const text = "The mayor opened a secret room in the old school.";
  const gaps = [{ from: text.indexOf(" a secret"), to: text.indexOf("the old") }];
  await createFixture({ text, parameters: { gaps } }).runToEnd("The mayor painted", "the old school.");
  expect(listQuestions()).toEqual([
    "Original: The mayor opened the old school.\nEdited: The mayor painted the old school.",
  ]);
});

test.each([
  ["longer", "The mayor opened the school, which parents had painted over several long weekends."],
  ["shorter", "The school opened."],
])("a skill that makes text %s is not asked about what it adds or drops", async (change, reply) => {
  const parameters = { expectedChanges: ["wording", change] };
  await createFixture({ text: "The mayor opened the school.", parameters }).runToEnd(reply);
  expect(server.meaningChecks).toEqual([]);
});

describe("the judge", () => {
  async function judgeEdits(endpoint) {
    const judge = createMeaningJudge(createObservedScheduler());
    const judgeResult = (result) =>
      judge.judgeEdit(endpoint, { passage: "We opened it.", result }, new AbortController().signal);
    return [await judgeResult("We painted it."), await judgeResult("We unlocked it.")].map(
      (verdict) => verdict.ok && verdict.value,
    );
  }
  const createEndpoint = (kind) => createNodeEndpoint({ kind, baseUrl: server.url, model: "scripted" });

  test("reads log probabilities from Chat Completions", async () => {
    expect(await judgeEdits(createEndpoint("openai"))).toEqual([true, false]);
    expect(server.meaningChecks.at(-1)!.body).toMatchObject({ logprobs: true, max_tokens: 1 });
  });

  test("reads log probabilities from the Responses API", async () => {
    const endpoint = createEndpoint("openai");
    const connection = { ...endpoint.connection, baseUrl: "https://api.openai.com/v1" };
    const sendToServer = (url, init) => endpoint.fetch(server.url + new URL(url).pathname, init);
    expect(
      await judgeEdits({ ...endpoint, connection, key: "test", fetch: sendToServer, directFetch: sendToServer }),
    ).toEqual([true, false]);
    expect(server.meaningChecks.at(-1)).toMatchObject({
      path: "/v1/responses",
      body: { include: ["message.output_text.logprobs"] },
    });
  });

  test("asks for JSON where the API has no log probabilities", async () => {
    expect(await judgeEdits(createEndpoint("anthropic"))).toEqual([true, false]);
  });

  test.each(["logprobs is not supported", "Bad request"])(
    "asks for JSON where the server refuses them with “%s”",
    async (message) => {
      const script = server.meaningScript;
      server.meaningScript = (question, body) =>
        body.logprobs ? { status: 400, body: { error: { message } } } : script(question, body);
      expect(await judgeEdits(createEndpoint("openai"))).toEqual([true, false]);
      expect(server.meaningChecks.at(-1)!.body.logprobs).toBeUndefined();
    },
  );
});
