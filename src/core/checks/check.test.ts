import { diffWords } from "../diff/diff.ts";
import { selectPassage } from "../passage/passage.ts";
import { runChecks } from "./check.ts";

const NOTE = "> One red fox ran past two old barns.";
const { passage } = selectPassage(NOTE, 2, NOTE.length);
const changes = diffWords(passage.text, "One grey fox ran past two new [[barns]].");

const createCheck = (...findings) => ({
  run: () => findings.map(([code, index]) => ({ code, message: code, changes: [index] })),
});

function captureInputs(rejectedIndices) {
  const inputs = [];
  const check = { run: (input) => (inputs.push(input), []) };
  runChecks([check], { passage, changes, rejectedIndices });
  return inputs;
}

test("a check receives the passage and the result of the accepted changes, in their note", () => {
  expect(captureInputs(new Set([0]))).toMatchObject([
    {
      passage: { margin: "> " },
      edited: { result: "> One red fox ran past two new [[barns]]." },
      syntax: { passage: { tokens: [] }, result: { tokens: [{ kind: "link" }] } },
    },
  ]);
});

test("no check runs when every change is rejected", () => {
  expect(captureInputs(new Set(changes.keys()))).toEqual([]);
});

test("findings are ordered by first change, then lost or changed before added, then by check", () => {
  const checks = [createCheck(["a-lost", 1], ["a-added", 0]), createCheck(["b-added", 0], ["b-changed", 0])];
  const codes = runChecks(checks, { passage, changes }).map(({ code }) => code);
  expect(codes).toEqual(["b-changed", "a-added", "b-added", "a-lost"]);
});
