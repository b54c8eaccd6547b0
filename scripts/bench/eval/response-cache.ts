import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Endpoint } from "../../../src/core/providers/connection.ts";

/** Caches chat responses in `cacheDirectory`, keyed by request, so that response parsing can be scored again without the model. */
export function cacheResponses(endpoint: Endpoint, cacheDirectory: string): Endpoint {
  return {
    ...endpoint,
    async fetch(url, init) {
      const body = typeof init?.body === "string" ? (JSON.parse(init.body) as Record<string, unknown>) : {};
      if (!body.messages) return endpoint.fetch(url, init);
      const { kind, outputLimit } = endpoint.connection;
      const request = JSON.stringify([kind, outputLimit, body.model, body.system, body.messages]);
      const file = join(cacheDirectory, `${createHash("sha256").update(request).digest("hex")}.json`);
      if (!existsSync(file)) {
        const response = await endpoint.fetch(url, init);
        if (!response.ok) return response;
        await mkdir(cacheDirectory, { recursive: true });
        await writeFile(file, JSON.stringify([response.headers.get("content-type"), await response.text()]));
      }
      const [contentType, text] = JSON.parse(await readFile(file, "utf8")) as [string, string];
      return new Response(text, { headers: { "content-type": contentType } });
    },
  };
}
