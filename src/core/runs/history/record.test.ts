import * as fc from "fast-check";
import { readFile } from "node:fs/promises";
import { generateProse, generateRevision } from "../../../../scripts/bench/generated-text.ts";
import { createFinishedRun, createTestSnapshot } from "../../../../tests/support/history-fixture.ts";
import { createMemoryDeviceStore } from "../../../../tests/support/memory-device-store.ts";
import { useScriptedServer } from "../../../../tests/support/provider-fixtures.ts";
import { createSessionFixture } from "../../../../tests/support/session-fixture.ts";
import { parseVersionedJson } from "../../base/versioned-json.ts";
import { selectPassage } from "../../passage/passage.ts";
import { reduceRun } from "../reducer.ts";
import { DEFAULT_ATTEMPT_OPTIONS, getUsableReview, hasPendingAttempt } from "../state.ts";
import { RECORD_FORMAT } from "./record-format.ts";
import { decodeRunState } from "./record.ts";
import { createRunHistory } from "./run-history.ts";
import { listWrittenRegions } from "./run-location.ts";
import { decodeReview } from "./stored-review.ts";
import { revertRegions } from "./written-edit.ts";

const getServer = useScriptedServer();
const parseRecord = (state) => parseVersionedJson(createTestSnapshot(state).recordJson, RECORD_FORMAT).value;
const roundTrip = (state) => decodeRunState(parseRecord(state));
const reject = (state, changes) => reduceRun(state, { type: "choose", changes, accept: false });

test("any attempts, choices and edits are the same after a round trip", async () => {
  const textArbitrary = fc
    .array(fc.constantFrom("a", "the", "cat", "#1", "**bold**", "[[Link]]", "😀", "end.", "\n", "\n\n"), {
      minLength: 1,
      size: "medium",
    })
    .map((words) => `Start ${words.join(" ")}`);
  const eventArbitrary = fc.oneof(
    fc.record({ type: fc.constant("show"), attempt: fc.nat(1) }),
    fc.record({ type: fc.constant("reject"), index: fc.nat() }),
    fc.record({ type: fc.constantFrom("edit", "draft"), text: textArbitrary }),
    fc.constant({ type: "revert" }),
  );
  const applyEvent = (state, event) => {
    if (event.type !== "reject") return reduceRun(state, event);
    const { length } = getUsableReview(state).getChanges();
    return length > 0 ? reject(state, [event.index % length]) : state;
  };
  const normalize = ({ attempts, ...state }) =>
    JSON.parse(
      JSON.stringify({ ...state, attempts }, (key, value) => (key === "rejectedIndices" ? value.toSorted() : value)),
    );
  await fc.assert(
    fc.property(textArbitrary, textArbitrary, textArbitrary, fc.array(eventArbitrary), (passage, a, b, events) => {
      const state = events.reduce(applyEvent, createFinishedRun(passage, [a, b]));
      const restored = normalize(roundTrip(state));
      const expected = normalize(state);
      expect(restored).toEqual(expected);
    }),
    { seed: 16, numRuns: 150 },
  );
});

describe("a review from a release whose diff differed", () => {
  const base = createFinishedRun("One red fox and two hens.", []).input;
  const decode = (ranges, resultText) =>
    decodeReview(base, {
      proposedText: "One grey fox and six hens.",
      isEdited: false,
      rejected: { ranges, resultText },
    });

  test("rejects every change within a larger one", () => {
    expect(decode([[4, 19, 4, 20]], "One red fox and two hens.").rejectedIndices).toEqual([0, 1]);
  });

  test("keeps its result if no change matches", () => {
    expect(decode([[4, 5, 4, 6]], "One rey fox and six hens.")).toMatchObject({
      proposedText: "One rey fox and six hens.",
      rejectedIndices: [],
    });
  });
});

test("the rejected parts of another output kind are kept", () => {
  const state = reject(createFinishedRun("Text.", ["title: A\nstatus: done\n"], { outputKind: "properties" }), [0]);
  const switched = reduceRun(state, { type: "switch-kind", outputKind: "document", skill: null });
  const restored = reduceRun(roundTrip(switched), { type: "switch-kind", outputKind: "properties", skill: null });
  expect(getUsableReview(restored).getResult()).toBe("status: done\n");
});

test("a field that the record does not know is kept, and one that it lacks has its default", () => {
  const record = parseRecord({ ...createFinishedRun("Old text.", ["New text."]), futureField: { value: "#0" } });
  delete record.state.input.sources;
  delete record.state.attempts[0].result.generation.warnings;
  const state = decodeRunState(record);
  expect(state.futureField).toEqual({ value: "#0" });
  expect(state.input.sources).toEqual([]);
  expect(state.attempts[0].result.generation.warnings).toEqual([]);
});

test("a pending attempt is stored as stopped, and an interim result keeps its text", () => {
  const finished = createFinishedRun("Old text.", ["New text."]);
  const [attempt] = finished.attempts;
  const interim = { ...finished, attempts: [{ ...attempt, result: { ...attempt.result, isInterim: true } }] };
  const restored = roundTrip(reduceRun(interim, { type: "start", options: DEFAULT_ATTEMPT_OPTIONS, startedAt: 1 }));
  expect(hasPendingAttempt(restored)).toBe(false);
  expect(restored.attempts.map(({ result }) => result.generation.text)).toEqual(["New text.", ""]);
});

test("a record has neither a key, nor the server's URL, nor the rest of the note, nor a source's text", async () => {
  const note = `NOTE-START\n\n${generateProse(50_000, 1)}\n\nIt is really good.`;
  const { passage } = selectPassage(note, note.lastIndexOf("It is"), note.length);
  const sources = [{ link: "Facts", origin: "typed", path: "Facts.md", text: "SOURCE-TEXT", chars: 11, problem: null }];
  getServer().reply("It is good.");
  const { session, runAttempt } = createSessionFixture(getServer().url, {
    endpoint: { key: "sk-PRIVATE" },
    parameters: { passage, sources, noteContext: "NOTE-START" },
  });
  await runAttempt();
  const { recordJson } = createTestSnapshot(session.getState());
  expect(JSON.stringify(getServer().requests)).toMatch(/^(?=.*sk-PRIVATE)(?=.*NOTE-START)(?=.*SOURCE-TEXT)/s);
  expect(recordJson).not.toMatch(/sk-PRIVATE|NOTE-START|SOURCE-TEXT|127\.0\.0\.1/);
  expect(recordJson.length).toBeLessThan(2000);
});

test("a finding about a repeated prompt survives", async () => {
  const instruction = "Always keep every single one of the author's own words in place";
  getServer().reply(`See [[Plan]], it is good. ${instruction}.`);
  const { session, runAttempt } = createSessionFixture(getServer().url, {
    parameters: { instruction },
    isPrefetchEnabled: () => false,
  });
  await runAttempt();
  const findings = getUsableReview(roundTrip(session.getState())).getFindings();
  expect(findings.map(({ code }) => code)).toContain("prompt-repeated");
});

test("the unselected text between several selections stays private in a run whose note is gone", () => {
  const state = createFinishedRun("One. Unselected. Two.", ["1. Unselected. 2."], { gaps: [{ from: 4, to: 17 }] });
  expect(parseRecord(state).location.privateSpans).toEqual([{ from: 5, to: 16 }]);
});

test("a long passage and its result are each stored once", () => {
  const text = generateProse(20_000, 2);
  const state = createFinishedRun(text, [generateRevision(text)]);
  expect(createTestSnapshot(state).recordJson.length).toBeLessThan(2.2 * text.length);
});

test("the saved sample of version 1 opens whole", async () => {
  const sampleUrl = new URL("../../../../tests/history/samples/store-1.json", import.meta.url);
  const entries = Object.entries(JSON.parse(await readFile(sampleUrl, "utf8")));
  const store = createMemoryDeviceStore(new Map(entries.map(([key, value]) => [key, JSON.stringify(value)])));
  const history = createRunHistory(store, () => ({ retentionDays: Infinity, maxMegabytes: 1 }));
  const [summary] = (await history.listRuns()).value.runs;
  const record = (await history.readRecord(summary.id)).value;
  const review = getUsableReview(decodeRunState(record));
  expect(summary).toMatchObject({ notePath: "Note.md", skillName: "tighten", attemptCount: 2, appliedCount: 1 });
  expect(review.getResult()).toBe("We hope that the team will finish the very long report on Friday.");
  expect(review.rejectedIndices.size).toBe(1);
  expect(revertRegions(review.getResult(), listWrittenRegions(record.state, record.location)).text).toContain("really");
});
