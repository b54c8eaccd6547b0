import type { Page } from "playwright-core";
import { decodeMessages, encodeMessages, type BridgeMessage } from "./protocol.ts";

export type BridgeHandlers = Record<string, (...args: never[]) => unknown>;
export type EmitBridgeEvent = (channel: number, event: string, value?: unknown) => void;

/**
 * Exposes `handlers` to the page, and returns a function that emits events to it. Messages are ordered and batched,
 * so that a benchmark of thousands of files measures the plugin rather than Playwright.
 */
export async function connectBridge(page: Page, handlers: BridgeHandlers): Promise<EmitBridgeEvent> {
  const session = await page.context().newCDPSession(page);
  let queue: BridgeMessage[] = [];

  const flushQueue = () => {
    const expression = `host.receiveMessages(${JSON.stringify(encodeMessages(queue))})`;
    queue = [];
    // This rejects if the page has closed, in which case no caller is waiting.
    session.send("Runtime.evaluate", { expression }).catch(() => undefined);
  };
  const sendMessage = (message: BridgeMessage) => {
    if (queue.push(message) === 1) setImmediate(flushQueue);
  };
  const handleCall = async (id: number, call: string, args: unknown[]) => {
    try {
      const handler = handlers[call];
      if (!handler) throw new Error(`The stand-in host has no bridge handler "${call}".`);
      sendMessage({ id, value: await handler(...(args as never[])) });
    } catch (error) {
      sendMessage({ id, error });
    }
  };

  session.on("Runtime.bindingCalled", ({ name, payload }) => {
    if (name !== "sendToNode") return;
    for (const message of decodeMessages(payload))
      if ("call" in message) void handleCall(message.id, message.call, message.args);
  });
  await session.send("Runtime.enable");
  await session.send("Runtime.addBinding", { name: "sendToNode" });
  return (channel, event, value) => sendMessage({ channel, event, value });
}
