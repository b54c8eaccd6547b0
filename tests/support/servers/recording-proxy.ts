import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";

/** Forwards requests to the test server at `targetUrl`, and records the body of each chat request. */
export async function startRecordingProxy(targetUrl: string) {
  const bodies: string[] = [];
  const server = createServer(async (clientRequest, clientResponse) => {
    const body = await buffer(clientRequest);
    if (clientRequest.url === "/api/chat") bodies.push(body.toString());
    const upstreamRequest = request(
      targetUrl + clientRequest.url,
      { method: clientRequest.method },
      (upstreamResponse) =>
        upstreamResponse.pipe(clientResponse.writeHead(upstreamResponse.statusCode, upstreamResponse.headers)),
    );
    clientResponse.on("close", () => upstreamRequest.destroy());
    upstreamRequest.on("error", () => clientResponse.destroy()).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    getChatRequests: () => bodies.map((body) => JSON.parse(body)),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
