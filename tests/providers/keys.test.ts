import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { jest } from "@jest/globals";
import { PROVIDER_KINDS } from "../../src/core/providers/connection.ts";
import { ANTHROPIC_VERSION } from "../../src/core/providers/descriptors/anthropic.ts";
import { listModels } from "../../src/core/providers/models.ts";
import {
  createTestEndpoint,
  createVendorEndpoint,
  REQUEST,
  sendChatRequest,
  useScriptedServer,
} from "../support/provider-fixtures.ts";

const getServer = useScriptedServer();
const KEY = "sk-live/0123456789abcdef";

afterEach(() => jest.restoreAllMocks());

describe.each(PROVIDER_KINDS)("%s", (kind) => {
  const createEndpoint = (key = KEY) => createTestEndpoint(getServer().url, { kind, key });

  test.each([KEY, null])("with the key %s, nothing from the environment is sent", async (key) => {
    const names = ["API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "PROFILE"];
    const env = {};
    for (const vendor of ["OPENAI", "ANTHROPIC", "OLLAMA"]) {
      for (const name of names) env[`${vendor}_${name}`] = "leak";
      env[`${vendor}_BASE_URL`] = `${getServer().url}/leak`;
      env[`${vendor}_CUSTOM_HEADERS`] = "Authorization: leak\nanthropic-version: leak\nX-Extra: leak";
    }
    jest.replaceProperty(process, "env", env);
    getServer().reply("Done.");
    expect(await sendChatRequest(createEndpoint(key))).toMatchObject({ status: "finished" });
    expect(await listModels(createEndpoint(key))).toMatchObject({ ok: true });
    expect(JSON.stringify(getServer().all)).not.toContain("leak");
    for (const { headers } of getServer().all) expect(headers.authorization).toBe(key ? `Bearer ${key}` : undefined);
  });

  test.each([
    { status: 401, body: { error: { message: `Incorrect key: ${KEY}` } } },
    { status: 400, body: { error: { message: "Bad key sk-live/01******cdef" } } },
    { status: 500, body: `${"x".repeat(290)} ${KEY}`, headers: { "content-type": "text/plain" } },
    { status: 302, headers: { location: `/login?token=${encodeURIComponent(KEY)}` } },
    { text: "Half a", error: `Revoked: ${KEY}` },
  ])("a key that the server echoes is in no problem and no log", async (script) => {
    const logs = (["log", "warn", "error"] as const).map((level) => jest.spyOn(console, level));
    getServer().reply(script);
    const reply = await sendChatRequest(createEndpoint());
    expect(reply.status).toBe("failed");
    expect(JSON.stringify([reply, logs.map(({ mock }) => mock.calls)])).not.toMatch(/sk-live|cdef/);
  });

  test("a key is trimmed, and one that is not a valid header value is not sent", async () => {
    expect(await sendChatRequest(createEndpoint("sk-one\r\nX-Other: two"))).toMatchObject({
      status: "failed",
      code: "bad-key",
    });
    expect(getServer().all).toEqual([]);
    getServer().reply("Done.");
    await sendChatRequest(createEndpoint(` ${KEY}\n`));
    expect(getServer().requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  });
});

test.each(["openai", "anthropic"])("no request goes to the vendor's host of %s without a key", async (kind) => {
  expect(await sendChatRequest(createVendorEndpoint(getServer().url, { kind, key: null }), REQUEST)).toMatchObject({
    code: "no-key",
  });
  expect(getServer().all).toEqual([]);
});

test("the API version that we send is the installed SDK's", async () => {
  const client = new BaseAnthropic({ apiKey: "key", baseURL: getServer().url });
  const { req } = await client.buildRequest({ method: "get", path: "/v1/models" });
  expect(req.headers.get("anthropic-version")).toBe(ANTHROPIC_VERSION);
});
