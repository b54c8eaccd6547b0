/** `node:http` and `requestUrl` over the bridge. Chunks are plain Uint8Arrays: the page has no Buffer. */
import { callNode, recordIo, subscribeToChannel, unsubscribeFromChannel } from "../bridge.ts";

const toBytes = (chunk) => (typeof chunk === "string" ? new TextEncoder().encode(chunk) : new Uint8Array(chunk));
/** A `Blob` would take a round trip to the browser process for each request. */
async function concatChunks(chunks) {
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

const createNodeError = (code, message, name = "Error") => Object.assign(new Error(message), { code, name });

class Emitter {
  #listeners = [];
  on(event, listener, once = false) {
    this.#listeners.push({ event, listener, once });
    return this;
  }
  once(event, listener) {
    return this.on(event, listener, true);
  }
  off(event, listener) {
    this.#listeners = this.#listeners.filter(
      (registration) => registration.event !== event || registration.listener !== listener,
    );
    return this;
  }
  removeListener(event, listener) {
    return this.off(event, listener);
  }
  listenerCount(event) {
    return this.#listeners.filter((registration) => registration.event === event).length;
  }
  emit(event, ...args) {
    const registrations = this.#listeners.filter((registration) => registration.event === event);
    if (event === "error" && registrations.length === 0) throw args[0];
    this.#listeners = this.#listeners.filter((registration) => !(registration.once && registration.event === event));
    for (const { listener } of registrations) listener(...args);
  }
}

/** Buffers events until a consumer reads, like a paused Readable. */
class IncomingMessage extends Emitter {
  complete = false;
  destroyed = false;
  #bufferedEvents = [];
  #flowing = false;
  #decoder = null;
  #disconnect;

  constructor(fields, disconnect) {
    super();
    Object.assign(this, fields);
    this.#disconnect = disconnect;
  }
  on(event, listener, once) {
    if (event === "data") this.resume();
    return super.on(event, listener, once);
  }
  setEncoding() {
    this.#decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return this;
  }
  pause() {
    this.#flowing = false;
    return this;
  }
  resume() {
    this.#flowing = true;
    queueMicrotask(() => this.#drain());
    return this;
  }
  destroy(error) {
    if (!this.complete && !this.destroyed) this.#disconnect();
    this.finish(error);
    return this;
  }
  finish(error) {
    if (this.destroyed) return;
    this.destroyed = true;
    this.errored = error;
    if (error && this.listenerCount("error") > 0) this.emit("error", error);
    this.emit("close");
  }
  handleBridgeEvent(event, value) {
    if (event === "end") this.complete = true;
    if (event === "bodyError") return this.finish(value);
    this.#bufferedEvents.push([event, value]);
    this.#drain();
  }
  #drain() {
    while (this.#flowing && !this.destroyed && this.#bufferedEvents.length > 0) {
      const [event, chunk] = this.#bufferedEvents.shift();
      if (event === "data") this.emit("data", this.#decoder?.decode(chunk, { stream: true }) ?? chunk);
      else {
        this.emit("end");
        this.finish();
      }
    }
  }
  async *[Symbol.asyncIterator]() {
    const chunks = [];
    let notifyReader = () => {};
    this.on("data", (chunk) => notifyReader(chunks.push(chunk))).on("close", () => notifyReader());
    try {
      while (chunks.length > 0 || !this.destroyed) {
        if (chunks.length > 0) yield chunks.shift();
        else await new Promise((resolve) => (notifyReader = resolve));
      }
      if (this.errored) throw this.errored;
      if (!this.complete) throw createNodeError("ERR_STREAM_PREMATURE_CLOSE", "Premature close");
    } finally {
      this.destroy();
    }
  }
}

class OutgoingMessage extends Emitter {
  headers = {};
  setHeader(name, value) {
    this.headers[name.toLowerCase()] = value;
    return this;
  }
}

class ClientRequest extends OutgoingMessage {
  destroyed = false;
  #body = [];
  #response = null;
  #channel = subscribeToChannel((event, value) => this.#handleBridgeEvent(event, value));

  constructor(url, { method = "GET", headers = {}, signal }) {
    super();
    Object.assign(this, { url, method, headers: { ...headers } });
    const abort = () => this.destroy(createNodeError("ABORT_ERR", "The operation was aborted", "AbortError"));
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    this.once("close", () => signal?.removeEventListener("abort", abort));
  }
  write(chunk) {
    this.#body.push(toBytes(chunk));
    return true;
  }
  end(chunk) {
    if (chunk) this.write(chunk);
    concatChunks(this.#body)
      .then((body) => this.destroyed || callNode("request", this.#channel, this.url, this.method, this.headers, body))
      .catch((error) => this.destroy(error));
    return this;
  }
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    // Node emits no "close" for a request that is destroyed before it is sent.
    unsubscribeFromChannel(this.#channel);
    callNode("abort", this.#channel).then(() => {
      if (error || !this.#response) this.emit("error", error ?? createNodeError("ECONNRESET", "socket hang up"));
      if (!this.#response?.complete) this.#response?.finish(createNodeError("ECONNRESET", "aborted"));
      this.emit("close");
    });
    return this;
  }
  #handleBridgeEvent(event, value) {
    if (this.destroyed) return;
    if (event === "close") this.destroyed = true;
    if (event === "response") this.emit(event, (this.#response = new IncomingMessage(value, () => this.destroy())));
    else if (event === "error" || event === "close") this.emit(event, value);
    else this.#response.handleBridgeEvent(event, value);
  }
}

class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  headersSent = false;
  writableEnded = false;
  destroyed = false;

  constructor(exchange) {
    super();
    this.exchange = exchange;
  }
  writeHead(status, headers = {}) {
    this.statusCode = status;
    for (const [name, value] of Object.entries(headers)) this.setHeader(name, value);
    this.flushHeaders();
    return this;
  }
  flushHeaders() {
    if (!this.headersSent) callNode("writeHead", this.exchange, this.statusCode, this.headers);
    this.headersSent = true;
  }
  write(chunk) {
    this.flushHeaders();
    callNode("write", this.exchange, toBytes(chunk));
    return true;
  }
  end(chunk, callback = typeof chunk === "function" ? chunk : undefined) {
    this.write(chunk && chunk !== callback ? chunk : "");
    this.writableEnded = true;
    if (callback) this.once("finish", callback);
    callNode("end", this.exchange).then(() => this.emit("finish"));
    return this;
  }
  destroy() {
    callNode("destroyResponse", this.exchange);
    return this;
  }
}

class Server extends Emitter {
  listening = false;
  #address = null;
  #channel = subscribeToChannel((_, { exchange, ...fields }) => {
    const response = new ServerResponse(exchange);
    const request = new IncomingMessage(fields, () => response.destroy());
    subscribeToChannel((event, value) => {
      if (event !== "close") return request.handleBridgeEvent(event, value);
      response.destroyed = true;
      response.emit("close");
    }, exchange);
    this.emit("request", request, response);
  });

  listen(...args) {
    if (typeof args.at(-1) === "function") this.once("listening", args.pop());
    const { port, host } = typeof args[0] === "object" ? args[0] : { port: args[0], host: args[1] };
    recordIo(`http.listen ${host}:${port}`);
    callNode("listen", this.#channel, port, host).then(
      (address) => {
        this.#address = address;
        this.listening = true;
        this.emit("listening");
      },
      (error) => this.emit("error", error),
    );
    return this;
  }
  address() {
    return this.#address;
  }
  close(callback) {
    this.listening = false;
    if (callback) this.once("close", callback);
    callNode("stopListening", this.#channel).then(() => this.emit("close"));
    return this;
  }
  closeAllConnections() {
    callNode("closeAllConnections", this.#channel);
  }
  closeIdleConnections() {
    callNode("closeIdleConnections", this.#channel);
  }
}

export const createHttpModule = (protocol) => ({
  request(url, options = {}, onResponse = undefined) {
    if (new URL(url).protocol !== `${protocol}:`)
      throw createNodeError("ERR_INVALID_PROTOCOL", `Expected "${protocol}:"`);
    const request = new ClientRequest(String(url), options);
    recordIo(`${protocol}.request ${request.method} ${url}`);
    return onResponse ? request.once("response", onResponse) : request;
  },
  createServer: (...args) => (args.length > 0 ? new Server().on("request", args.at(-1)) : new Server()),
});

async function sendBufferedRequest({ url, method = "GET", contentType, body, headers, throw: throws = true }) {
  recordIo(`requestUrl ${method} ${url}`);
  const request = new ClientRequest(url, { method, headers });
  if (contentType) request.setHeader("content-type", contentType);
  const chunks = [];
  let response;
  try {
    response = await new Promise((resolve, reject) => request.on("response", resolve).on("error", reject).end(body));
    for await (const chunk of response) chunks.push(chunk);
  } catch (error) {
    throw new Error(error.code === "ECONNREFUSED" ? "net::ERR_CONNECTION_REFUSED" : "net::ERR_CONNECTION_RESET");
  }
  const status = response.statusCode;
  if (throws && status >= 400) throw Object.assign(new Error(`Request failed, status ${status}`), { status });
  const bytes = await concatChunks(chunks);
  return {
    status,
    headers: response.headers,
    arrayBuffer: bytes.buffer,
    text: new TextDecoder().decode(bytes),
    get json() {
      return JSON.parse(this.text);
    },
  };
}

/** As in Obsidian, the response is fully buffered and the request cannot be aborted. */
export function requestUrl(request) {
  const promise = sendBufferedRequest(typeof request === "string" ? { url: request } : request);
  for (const key of ["arrayBuffer", "json", "text"])
    Object.defineProperty(promise, key, { get: () => promise.then((response) => response[key]) });
  return promise;
}
