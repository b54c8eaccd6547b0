import { readFileSync } from "node:fs";
import { createPassedBlocks } from "../../src/core/generation/blocks/passed-blocks.ts";
import { createMemoryDeviceStore } from "../support/memory-device-store.ts";

const readSample = () =>
  new Map<string, string>(
    Object.entries(JSON.parse(readFileSync(new URL("samples/passed-blocks-1.json", import.meta.url), "utf8"))),
  );

test("the saved sample of version 1 has its blocks", async () => {
  const passedBlocks = createPassedBlocks(createMemoryDeviceStore(readSample()));
  expect([...(await passedBlocks.find("scope", ["One.", "Two.", "Three."]))]).toEqual(["One.", "Two."]);
});

test("a bucket of a later version is not overwritten", async () => {
  const values = new Map([...readSample().keys()].map((key) => [key, '{"version":2}']));
  await createPassedBlocks(createMemoryDeviceStore(values)).update("scope", ["One.", "Two."], []);
  expect(new Set(values.values())).toEqual(new Set(['{"version":2}']));
});

test("a full bucket drops its oldest hash", async () => {
  const oldHashes = Array.from({ length: 1000 }, (_, index) => String(index));
  const [key] = readSample().keys();
  const values = new Map([[key, JSON.stringify({ version: 1, hashes: oldHashes })]]);
  await createPassedBlocks(createMemoryDeviceStore(values)).update("scope", ["One."], []);
  expect(JSON.parse(values.get(key)).hashes).toEqual([...oldHashes.slice(1), expect.stringMatching(/^[\da-f]{20}$/)]);
});
