import { createNodeEndpoint } from "../../../scripts/node-endpoint.ts";
import { createDeferredReply } from "../../../tests/support/servers/deferred-reply.ts";
import { startScriptedServer } from "../../../tests/support/servers/scripted.ts";
import { createSessionFixture } from "../../../tests/support/session-fixture.ts";
import { waitUntil } from "../../../tests/support/wait-until.ts";
import { createFollowUpOptions } from "./attempt-options.ts";

const [CLEAN, OTHER, THIRD] = ["good", "fine", "sound"].map((word) => `See [[Plan]], it is ${word}.`);
const LOST_LINK = "See Plan, it is good.";
const WARM_UP_REQUEST = {
  system: "Skill.",
  messages: [{ role: "user" as const, content: "Text." }],
  expectedTokens: 5,
};

let server;
beforeEach(async () => {
  server = await startScriptedServer({ models: [{ id: "near" }, { id: "far", cloud: true }] });
});
afterEach(() => server.close());

const createEndpoint = (connection = {}) => createNodeEndpoint({ kind: "ollama", baseUrl: server.url, ...connection });

test("nothing is prefetched after a first attempt without findings", async () => {
  server.reply(CLEAN, OTHER);
  const { runAttempt, scheduler } = createSessionFixture(server.url);
  await runAttempt();
  await scheduler.waitForPrefetches();
  expect(server.requests).toHaveLength(1);
});

test("one attempt is prefetched after a finding, and a retry adopts it", async () => {
  server.reply(LOST_LINK, OTHER, THIRD);
  const { runAttempt, session, scheduler } = createSessionFixture(server.url);
  await runAttempt();
  await scheduler.waitForPrefetches();
  expect(server.requests).toHaveLength(2);
  expect(session.getState().attempts).toHaveLength(1);
  expect((await runAttempt()).generation.text).toBe(` ${OTHER} `);
  expect(server.requests[1].body).toEqual(server.requests[0].body);
  await scheduler.waitForPrefetches();
});

test.each([
  ["a cloud model", () => ({ endpoint: createEndpoint({ model: "far" }) })],
  ["a transport that cannot cancel", () => ({ endpoint: { cancellable: false } })],
  ["the setting off", () => ({ isPrefetchEnabled: () => false })],
])("nothing is prefetched with %s", async (_, createOptions) => {
  server.reply(CLEAN, OTHER);
  const { runAttempt, scheduler } = createSessionFixture(server.url, createOptions());
  await runAttempt();
  expect((await runAttempt()).generation.status).toBe("ready");
  await scheduler.waitForPrefetches();
  expect(server.requests).toHaveLength(2);
});

test("a different request aborts the prefetch, and a failed prefetch is not adopted", async () => {
  server.reply(CLEAN, CLEAN, createDeferredReply(CLEAN).script, OTHER, { status: 500, body: {} }, THIRD);
  const { runAttempt, session, scheduler } = createSessionFixture(server.url);
  await runAttempt();
  await runAttempt();
  await waitUntil(() => server.requests.length === 3);
  expect((await runAttempt(createFollowUpOptions(session.getState(), "plainer"))).generation.text).toBe(` ${OTHER} `);
  await waitUntil(() => server.requests[2].closed);
  await scheduler.waitForPrefetches();
  expect(server.requests).toHaveLength(5);
  expect((await runAttempt()).generation.text).toBe(` ${THIRD} `);
  session.dispose();
});

test("a user request aborts another session's prefetch", async () => {
  server.reply(LOST_LINK, createDeferredReply(CLEAN).script, OTHER);
  const { runAttempt, scheduler } = createSessionFixture(server.url);
  await runAttempt();
  await waitUntil(() => server.requests.length === 2);
  const result = await createSessionFixture(server.url, { scheduler }).runAttempt();
  expect(result.generation.text).toBe(` ${OTHER} `);
  await waitUntil(() => server.requests[1].closed);
});

test("a user request aborts a warm-up for another prompt", async () => {
  server.warmUpScript = createDeferredReply("The").script;
  server.reply(CLEAN);
  const { runAttempt, scheduler } = createSessionFixture(server.url);
  const warmUp = scheduler.warmUp(createEndpoint(), WARM_UP_REQUEST, { isConfirmed: true });
  await waitUntil(() => server.warmUps.length === 1);
  expect((await runAttempt()).generation.status).toBe("ready");
  await warmUp;
  await waitUntil(() => server.warmUps[0].closed);
});

describe("while a user request is pending", () => {
  let scheduler, release, pendingResult;
  beforeEach(async () => {
    const reply = createDeferredReply(CLEAN);
    const fixture = createSessionFixture(server.url);
    server.reply(reply.script);
    [scheduler, release, pendingResult] = [fixture.scheduler, reply.release, fixture.runAttempt()];
    await waitUntil(() => server.requests.length === 1);
  });
  afterEach(async () => {
    release();
    await pendingResult;
  });

  test("no other session prefetches", async () => {
    server.reply(LOST_LINK, OTHER);
    await createSessionFixture(server.url, { scheduler }).runAttempt();
    await scheduler.waitForPrefetches();
    expect(server.requests).toHaveLength(2);
  });

  test("no warm-up is sent until it has finished", async () => {
    await scheduler.warmUp(createEndpoint(), WARM_UP_REQUEST, { isConfirmed: true });
    expect(server.warmUps).toHaveLength(0);
    release();
    await pendingResult;
    await scheduler.warmUp(createEndpoint(), WARM_UP_REQUEST, { isConfirmed: true });
    expect(server.warmUps).toHaveLength(1);
  });
});
