import { PROVIDER_KINDS } from "../../src/core/providers/connection.ts";
import { loadBundledProviders } from "../support/bundled-providers.ts";
import { createTestEndpoint, REQUEST, useScriptedServer } from "../support/provider-fixtures.ts";

const getServer = useScriptedServer();

let bundled;
beforeAll(async () => void (bundled = await loadBundledProviders()));

describe.each(PROVIDER_KINDS)("the bundled %s SDK, without Node's globals", (kind) => {
  test.each([
    [{ text: "Done." }, { status: "finished", text: "Done." }],
    [
      { text: "Done.", whole: true },
      { status: "finished", text: "Done." },
    ],
    [{ status: 401 }, { problem: { code: "no-key" } }],
    [{ text: "Half a", error: "Crashed." }, { problem: { message: expect.stringMatching(/said: Crashed\.$/) } }],
  ])("reads %j", async (script, expected) => {
    getServer().reply(script);
    const options = { signal: new AbortController().signal };
    expect(await bundled.completeChat(createTestEndpoint(getServer().url, { kind }), REQUEST, options)).toMatchObject(
      expected,
    );
  });

  test("pages through models", async () => {
    getServer().models = [..."abc"].map((id) => ({ id }));
    expect((await bundled.listModels(createTestEndpoint(getServer().url, { kind }))).value).toHaveLength(3);
  });
});
