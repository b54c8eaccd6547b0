/** The Chat Completions client against a real llama-server, on the generated model. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateModel, generateVocabularyText } from "../../scripts/ollama/generated-model.ts";
import { findLlamaServer } from "../../scripts/ollama/install.ts";
import { findFreePort } from "../../scripts/ollama/serve.ts";
import { listModels } from "../../src/core/providers/models.ts";
import { createTestEndpoint, REQUEST, sendChatRequest } from "../support/provider-fixtures.ts";
import { waitUntil } from "../support/wait-until.ts";

/** The last token selects the generated model's reply. */
const CHAT_TEMPLATE = `{% for message in messages %}<|{{ message.role }}|>{{ message.content }}{% endfor %}
{%- if 'Go on' in messages[-1].content %}<|endless|>{% else %}<|answer|>{% endif %}`;

const resources = new AsyncDisposableStack();
let url;
beforeAll(async () => {
  const binary = await findLlamaServer();
  const { path: home } = resources.use(await mkdtempDisposable(join(tmpdir(), "skill-runner-llama-")));
  await writeFile(join(home, "model.gguf"), generateModel());
  await writeFile(join(home, "template.jinja"), CHAT_TEMPLATE);
  const port = await findFreePort();
  const args = `-m model.gguf --alias generated --chat-template-file template.jinja --jinja -c 2048 -np 1 -t 1 --api-key secret`;
  const server = spawn(binary, [...args.split(" "), "--host", "127.0.0.1", "--port", String(port)], {
    cwd: home,
    env: { HOME: home, OMP_NUM_THREADS: "1" },
    stdio: "ignore",
  });
  const exited = once(server, "exit");
  resources.defer(() => (server.kill(), exited));
  url = `http://127.0.0.1:${port}`;
  await waitUntil(async () => (await fetch(`${url}/health`)).ok);
}, 600_000);
afterAll(() => resources.disposeAsync());

describe.each(["http", "requestUrl"])("over %s", (transport) => {
  const createEndpoint = (options = {}) =>
    createTestEndpoint(url, {
      kind: "openai",
      transport,
      model: "generated",
      key: "secret",
      temperature: 0,
      ...options,
    });

  test("the model is listed", async () => {
    expect((await listModels(createEndpoint())).value.map(({ id }) => id)).toEqual(["generated"]);
  });

  test.each([false, true])("a reply finishes, with its usage (thinking: %s)", async (thinking) => {
    const reply = await sendChatRequest(createEndpoint({ thinking }));
    expect(reply).toMatchObject({ status: "finished", text: "The cat sat.", warnings: [] });
    expect(reply.usage.input).toBeGreaterThan(0);
    expect(reply.progress.filter(({ type }) => type === "text").length > 1).toBe(transport === "http");
  });

  test("an endless reply is cut off", async () => {
    const request = { ...REQUEST, messages: [{ role: "user", content: "Go on" }] };
    expect(await sendChatRequest(createEndpoint({ outputLimit: 3 }), request)).toMatchObject({ code: "cut-off" });
  });

  test("a prompt over the context is too long", async () => {
    const request = { ...REQUEST, system: generateVocabularyText(20_000) };
    expect(await sendChatRequest(createEndpoint(), request)).toMatchObject({ status: "failed", code: "too-long" });
  });

  test("a wrong key is named", async () => {
    expect(await sendChatRequest(createEndpoint({ key: "wrong" }))).toMatchObject({ code: "bad-key" });
  });
});
