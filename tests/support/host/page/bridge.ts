/** The page's end of the channel to Node. */
import { decodeMessages, encodeMessages } from "../bridge/protocol.ts";

const pendingCalls = new Map();
const channelListeners = new Map();
let queue = [];
let lastId = 0;

function sendQueue() {
  window.sendToNode(encodeMessages(queue));
  queue = [];
}

export function callNode(name, ...args) {
  const id = ++lastId;
  if (queue.push({ id, call: name, args }) === 1) queueMicrotask(sendQueue);
  return new Promise((resolve, reject) => pendingCalls.set(id, { resolve, reject }));
}

/** Calls `listener` for each event on `channel`, up to and including "close". Returns the channel id. */
export function subscribeToChannel(listener, channel = ++lastId) {
  channelListeners.set(channel, listener);
  return channel;
}

export const unsubscribeFromChannel = (channel) => void channelListeners.delete(channel);

export function receiveMessages(json) {
  for (const message of decodeMessages(json)) {
    if ("channel" in message) {
      // One microtask per event, so that a listener that throws is reported and later events are still delivered.
      queueMicrotask(() => {
        const listener = channelListeners.get(message.channel);
        if (message.event === "close") channelListeners.delete(message.channel);
        listener?.(message.event, message.value);
      });
    } else {
      const { resolve, reject } = pendingCalls.get(message.id);
      pendingCalls.delete(message.id);
      if ("error" in message) reject(message.error);
      else resolve(message.value);
    }
  }
}

/** Whether no call is pending and no request or server is open. */
export const isBridgeIdle = () => pendingCalls.size === 0 && channelListeners.size === 0;

let lastRecord;
export const recordIo = (line) => void (lastRecord = callNode("recordIo", line));
export const flushIoLog = () => lastRecord;

/** Patches `methods` of `target` to append each call to the I/O log. Returns `target`. */
export function recordMethodCalls(label, target, methods) {
  for (const name of methods) {
    const method = target[name];
    target[name] = (...args) => {
      recordIo(`${label}.${name} ${args[0]?.path ?? args[0]}`);
      return method.apply(target, args);
    };
  }
  return target;
}
