import { toNodeHandler } from "@modelcontextprotocol/node";
import { computeSha256, encodeUtf8 } from "../../core/base/bytes.ts";
import { createFailure, createSuccess, getErrorMessage, type Result } from "../../core/base/problem.ts";
import { createMcpHttpHandler, type McpServerOptions } from "../../core/mcp/server.ts";
import type { NodeHost } from "./host.ts";

const MAX_BODY_BYTES = 1_000_000;

type IncomingMessage = InstanceType<NodeHost["http"]["IncomingMessage"]>;

export interface McpListener {
  readonly port: number;
  /** Resolves once the port is free. */
  close(): Promise<void>;
}

interface HttpRejection {
  readonly status: number;
  readonly message: string;
  readonly headers?: Record<string, string>;
}

/** Returns null if the request is accepted. Uses only the headers, so an unauthorized body is never read. */
async function checkRequestHeaders(
  { headers, url, method }: IncomingMessage,
  port: number,
  token: string,
): Promise<HttpRejection | null> {
  // A web page can reach 127.0.0.1, also through DNS rebinding, but it cannot forge Host or Origin.
  if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(headers.host?.toLowerCase() ?? "")) {
    return { status: 403, message: "This server answers only to 127.0.0.1 and localhost." };
  }
  if (headers.origin !== undefined) return { status: 403, message: "This server does not answer web pages." };
  // Hashes are compared so that the comparison time reveals nothing about `token`.
  const receivedToken = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
  if ((await computeSha256(encodeUtf8(receivedToken))) !== (await computeSha256(encodeUtf8(token)))) {
    const message = "The token is missing or wrong. Copy the registration command from Skill Runner's settings.";
    return { status: 401, message, headers: { "www-authenticate": "Bearer" } };
  }
  if (url?.split("?")[0] !== "/mcp") return { status: 404, message: "The server is at /mcp." };
  return method === "POST" ? null : { status: 405, message: "Only POST is served.", headers: { allow: "POST" } };
}

/** Serves MCP on 127.0.0.1 to clients that send the bearer token. A `requestedPort` of 0 selects a free port. */
export function startMcpListener(
  node: NodeHost,
  requestedPort: number,
  getToken: () => string,
  options: McpServerOptions,
): Promise<Result<McpListener>> {
  const handleRequest = toNodeHandler(createMcpHttpHandler(options), { maxRequestBodySize: MAX_BODY_BYTES });
  let port = requestedPort;

  const server = node.http.createServer((request, response) => {
    void checkRequestHeaders(request, port, getToken()).then((rejection) => {
      if (!rejection) return handleRequest(request, response);
      response.writeHead(rejection.status, {
        "content-type": "application/json",
        connection: "close",
        ...rejection.headers,
      });
      response.end(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32000, message: rejection.message } }));
      return undefined;
    });
  });

  const closeServer = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });

  return new Promise((resolve) => {
    server.on("error", (error: Error & { code?: string }) =>
      resolve(
        error.code === "EADDRINUSE"
          ? createFailure(
              "port-in-use",
              `Port ${requestedPort} is in use, perhaps by another open vault. Choose another port.`,
            )
          : createFailure("listen-failed", `Port ${requestedPort} could not be opened: ${getErrorMessage(error)}`),
      ),
    );
    server.listen(requestedPort, "127.0.0.1", () => {
      const address = server.address();
      if (address && typeof address === "object") port = address.port;
      resolve(createSuccess({ port, close: closeServer }));
    });
  });
}
