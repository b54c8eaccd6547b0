import http from "node:http";
import type { ClientRequest, IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { BridgeHandlers, EmitBridgeEvent } from "./channel.ts";

type HeaderRecord = Record<string, string>;

const LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "::1", "[::1]"];

/**
 * HTTP for the page. `routes` maps each origin that the plugin may request to the test server that handles it.
 * Any other origin is refused here, without a socket.
 */
export function createNetworkBridge(routes: ReadonlyMap<string, string>, emitEvent: EmitBridgeEvent) {
  const requests = new Map<number, ClientRequest>();
  const servers = new Map<number, Server>();
  const responses = new Map<number, ServerResponse>();
  // Channel ids allocated here are negative, so that they never collide with the page's positive ids.
  let lastChannel = 0;

  function forwardBody(channel: number, message: IncomingMessage): void {
    message.on("data", (chunk) => emitEvent(channel, "data", chunk));
    message.on("end", () => emitEvent(channel, "end"));
    message.on("error", (error) => emitEvent(channel, "bodyError", error));
  }

  const handlers: BridgeHandlers = {
    request(channel: number, address: string, method: string, headers: HeaderRecord, body: Uint8Array) {
      const url = new URL(address);
      const server = routes.get(url.origin);
      if (!server) {
        const message = `connect ECONNREFUSED ${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
        emitEvent(channel, "error", Object.assign(new Error(message), { code: "ECONNREFUSED" }));
        return emitEvent(channel, "close");
      }
      const request = http.request(server + url.pathname + url.search, { method, headers, agent: false });
      requests.set(channel, request);
      request.on("response", (response) => {
        const { statusCode, statusMessage, headers, rawHeaders, headersDistinct } = response;
        emitEvent(channel, "response", { statusCode, statusMessage, headers, rawHeaders, headersDistinct });
        forwardBody(channel, response);
        response.on("close", () => emitEvent(channel, "close"));
      });
      request.on("error", (error) => {
        emitEvent(channel, "error", error);
        emitEvent(channel, "close");
      });
      request.on("close", () => requests.delete(channel));
      request.end(body.length > 0 ? body : undefined);
    },
    abort: (channel: number) => void requests.get(channel)?.destroy(),

    listen(channel: number, port: number, hostname: string) {
      if (!LOOPBACK_HOSTS.includes(hostname))
        throw new Error(`The stand-in host listens on loopback only: ${hostname}`);
      const server = http.createServer((request, response) => {
        const exchange = --lastChannel;
        const { method, url, headers, rawHeaders, headersDistinct } = request;
        responses.set(exchange, response);
        emitEvent(channel, "request", { exchange, method, url, headers, rawHeaders, headersDistinct });
        forwardBody(exchange, request);
        response.on("close", () => {
          responses.delete(exchange);
          emitEvent(exchange, "close");
        });
      });
      return new Promise((resolve, reject) => {
        server.once("error", reject).listen(port, hostname, () => {
          servers.set(channel, server);
          resolve(server.address());
        });
      });
    },
    writeHead: (exchange: number, status: number, headers: HeaderRecord) =>
      responses.get(exchange)?.writeHead(status, headers).flushHeaders(),
    write: (exchange: number, chunk: Uint8Array) => void responses.get(exchange)?.write(chunk),
    end: (exchange: number) => void responses.get(exchange)?.end(),
    destroyResponse: (exchange: number) => void responses.get(exchange)?.destroy(),
    closeAllConnections: (channel: number) => servers.get(channel)?.closeAllConnections(),
    closeIdleConnections: (channel: number) => servers.get(channel)?.closeIdleConnections(),
    async stopListening(channel: number) {
      const server = servers.get(channel);
      if (server) await new Promise((resolve) => server.close(resolve));
      servers.delete(channel);
    },
  };

  return {
    handlers,
    /** Describes each socket that is still open. */
    listOpenSockets: (): string[] => [
      ...[...requests.values()].map((request) => `request to ${request.path}`),
      ...[...servers.values()]
        .filter((server) => server.listening)
        .map((server) => `server on port ${(server.address() as AddressInfo).port}`),
    ],
    close(): void {
      for (const request of requests.values()) request.destroy();
      for (const server of servers.values()) server.close().closeAllConnections();
    },
  };
}

/** Creates the route from the origin of `requestedUrl` to `server`, which must be plain HTTP on this machine. */
export function createRoute(requestedUrl: string, server: string): [string, string] {
  const { hostname, protocol, origin } = new URL(server);
  if (protocol !== "http:" || !LOOPBACK_HOSTS.includes(hostname))
    throw new Error(`${server} is not a loopback test server.`);
  return [new URL(requestedUrl).origin, origin];
}
