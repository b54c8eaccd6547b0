import { isLoopbackHost, isVendorHost, resolveChatUrl } from "./base-url.ts";
import { createDefaultConnection } from "./descriptors/registry.ts";

const createConnection = (kind, baseUrl) => ({ ...createDefaultConnection(kind), baseUrl });

test.each([
  ["openai", "localhost:1234", "http://localhost:1234/v1/chat/completions"],
  ["openai", " http://localhost:1234/v1/ ", "http://localhost:1234/v1/chat/completions"],
  ["openai", "http://box/chat/completions", "http://box/chat/completions"],
  ["openai", "192.168.1.4:8080", "http://192.168.1.4:8080/v1/chat/completions"],
  ["openai", "openrouter.ai/api/v1", "https://openrouter.ai/api/v1/chat/completions"],
  ["openai", "example.com:8443", "https://example.com:8443/v1/chat/completions"],
  ["anthropic", "api.anthropic.com/v1", "https://api.anthropic.com/v1/messages"],
  ["anthropic", "https://example.com/anthropic/", "https://example.com/anthropic/v1/messages"],
  ["ollama", "box.local", "http://box.local:11434/api/chat"],
  ["ollama", "box:80", "http://box/api/chat"],
  ["ollama", "[::1]", "http://[::1]:11434/api/chat"],
  ["ollama", "localhost:11434/v1", "http://localhost:11434/api/chat"],
  ["ollama", "ollama.com", "https://ollama.com/api/chat"],
])("%s at %j sends to %s", (kind, typed, url) => {
  expect(resolveChatUrl(createConnection(kind, typed))).toEqual({ ok: true, value: url });
});

test.each(["", "  ", "http://", "not a url", "file:///notes", "https://me:secret@example.com", "example.com?k=secret"])(
  "%j is rejected with a message that does not echo it",
  (typed) => {
    const result = resolveChatUrl(createConnection("openai", typed));
    expect(result).toMatchObject({ ok: false, problem: { code: "base-url" } });
    expect(JSON.stringify(result)).not.toContain("secret");
  },
);

test("only the vendor's own origin is the vendor's host", () => {
  const typed = [
    "api.openai.com",
    "http://api.openai.com",
    "https://api.openai.com.example.com",
    "api.anthropic.com",
    "",
  ];
  expect(typed.map((url) => isVendorHost(createConnection("openai", url)))).toEqual([true, false, false, false, false]);
});

test("only a loopback address is this machine", () => {
  const loopbackUrls = ["localhost", "LOCALHOST:1", "127.0.0.2", "[::1]:2", "0.0.0.0"];
  const remoteUrls = ["localhost.example.com", "127.0.0.1.example.com", "192.168.1.4", "box", ""];
  expect([...loopbackUrls, ...remoteUrls].filter((url) => isLoopbackHost(createConnection("ollama", url)))).toEqual(
    loopbackUrls,
  );
});
