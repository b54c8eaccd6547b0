import type { Connection, Endpoint, FetchFunction } from "../../core/providers/connection.ts";
import { createResponse, normalizeFetchArguments } from "../../core/providers/http/transport.ts";
import type { NodeHost } from "./host.ts";

/** A fetch that streams, and closes the connection on abort. It follows no redirect and uses no proxy. */
export function createHttpFetch(node: NodeHost): FetchFunction {
  return (input, init) =>
    new Promise((resolve, reject) => {
      const { url, method, headers, body } = normalizeFetchArguments(input, init);
      const signal = init?.signal;
      const createAbortError = () => new Error("The request was aborted.");
      if (signal?.aborted) return reject(createAbortError());
      let handleError: (cause: Error) => void = reject;
      // No keep-alive: the server may have closed a pooled socket, and a failed request is never resent.
      const options = { method, headers, agent: false };
      const request = (url.startsWith("https:") ? node.https : node.http).request(url, options, (response) => {
        let isOpen = true;
        const stream = new ReadableStream<Uint8Array>({
          start(controller) {
            const finishStream = (cause?: Error) => {
              if (isOpen && cause) controller.error(cause);
              else if (isOpen) controller.close();
              isOpen = false;
              signal?.removeEventListener("abort", handleAbort);
            };
            handleError = finishStream;
            response.on("data", (chunk: Uint8Array) => isOpen && controller.enqueue(chunk));
            response.on("end", () => finishStream());
            response.on("error", finishStream);
          },
          cancel() {
            isOpen = false;
            request.destroy();
          },
        });
        try {
          resolve(createResponse(stream, response.statusCode ?? 0, response.headers));
        } catch {
          reject(new Error("The answer was not valid HTTP."));
          request.destroy();
        }
      });
      const handleAbort = () => {
        handleError(createAbortError());
        request.destroy();
      };
      signal?.addEventListener("abort", handleAbort);
      // If every address of a host refuses the connection, the error has a `code` and an empty `message`.
      request.on("error", (cause: Error & { code?: string }) =>
        handleError(cause.message ? cause : new Error(cause.code)),
      );
      request.end(body);
    });
}

/** An endpoint over Node's http. It remembers adaptations for as long as the caller keeps it. */
export function createHttpEndpoint(node: NodeHost, connection: Connection, key: string | null): Endpoint {
  const httpFetch = createHttpFetch(node);
  return {
    connection,
    key,
    fetch: httpFetch,
    directFetch: httpFetch,
    adaptations: new Map(),
    timers: node.timers,
    cancellable: true,
  };
}
