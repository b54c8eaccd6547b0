/** The messages between the page and Node: JSON, extended to preserve bytes, errors and `undefined`. */

export type BridgeMessage =
  | { id: number; call: string; args: unknown[] }
  | { id: number; value?: unknown; error?: unknown }
  | { channel: number; event: string; value?: unknown };

function encodeBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let offset = 0; offset < bytes.length; offset += 8192)
    binary += String.fromCharCode(...bytes.subarray(offset, offset + 8192));
  return btoa(binary);
}

const hasTypeTag = (value: unknown, tag: string) => Object.prototype.toString.call(value) === `[object ${tag}]`;

export const encodeMessages = (messages: unknown): string =>
  JSON.stringify(messages, function (this: Record<string, unknown>, key, value) {
    // `value` is the result of a Buffer's `toJSON`, so read the original. `instanceof` fails across jest's realms.
    const original = this[key];
    if (original === undefined && Array.isArray(this)) return { $undefined: true };
    if (typeof original !== "object") return value;
    if (hasTypeTag(original, "Uint8Array")) return { $bytes: encodeBase64(original as Uint8Array) };
    if (hasTypeTag(original, "ArrayBuffer")) return { $bytes: encodeBase64(new Uint8Array(original as ArrayBuffer)) };
    if (hasTypeTag(original, "Error")) return { $error: { ...original, message: (original as Error).message } };
    return value;
  });

export const decodeMessages = (json: string): BridgeMessage[] =>
  JSON.parse(json, (_, value) => {
    if (typeof value !== "object" || value === null) return value;
    if ("$undefined" in value) return undefined;
    if ("$bytes" in value) return Uint8Array.from(atob(value.$bytes), (char) => char.charCodeAt(0));
    if ("$error" in value) return Object.assign(new Error(), value.$error);
    return value;
  });
