import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { renderAnthropicAnswer, type ScriptedAnswer } from "../support/servers/response-formats.ts";

/** Streams the queued replies from /v1/messages. Other paths return 404, which Claude Code tolerates. */
export async function startMessagesServer() {
  const queue: ScriptedAnswer[] = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const reply = request.url.split("?")[0] === "/v1/messages" && queue.shift();
    if (!reply) return void response.writeHead(404).end();
    const body = (await json(request)) as { model: string };
    requests.push(body);
    const { contentType, lines, ending } = renderAnthropicAnswer(reply, body.model);
    response.writeHead(200, { "content-type": contentType }).end([...lines, ...ending].join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    queue,
    requests,
    close: () => server.close(),
  };
}
