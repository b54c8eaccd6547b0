import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isVendorHost, resolveChatUrl } from "../../src/core/providers/base-url.ts";
import { PROVIDER_KINDS } from "../../src/core/providers/connection.ts";
import {
  CONNECTION_PRESETS,
  createDefaultConnection,
  getProvider,
} from "../../src/core/providers/descriptors/registry.ts";

describe.each(PROVIDER_KINDS)("%s", (kind) => {
  const { defaults, url, vendor } = getProvider(kind);
  const connection = createDefaultConnection(kind);

  test("the default connection is the vendor's host exactly if the provider has a vendor", () => {
    expect(isVendorHost(connection)).toBe(vendor !== null);
  });

  test("the chat URL, entered as the base URL, resolves to itself", () => {
    const baseUrl = defaults.baseUrl + (getProvider(kind).vendor?.chatPath ?? url.chatPath);
    expect(resolveChatUrl({ ...connection, baseUrl })).toEqual({ ok: true, value: baseUrl });
  });
});

test.each(["id", "name"])("every preset has a unique %s", (key) => {
  expect(new Set(CONNECTION_PRESETS.map((preset) => preset[key])).size).toBe(CONNECTION_PRESETS.length);
});

test("no source file compares a value with a provider's kind", () => {
  const sourceDirectory = join(import.meta.dirname, "../../src");
  const comparison = new RegExp(`([=!]==|case) "(${PROVIDER_KINDS.join("|")})"`);
  const paths = globSync("**/*.ts", { cwd: sourceDirectory }).filter((path) => !path.endsWith(".test.ts"));
  expect(paths).toContain("main.ts");
  expect(paths.filter((path) => comparison.test(readFileSync(join(sourceDirectory, path), "utf8")))).toEqual([]);
});
