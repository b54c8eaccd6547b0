import { appendSourceCard, appendSourceLink } from "./source-link.ts";

test.each([
  ["a paragraph", "Text.\n\n", "Text.\n\nSource: [[A]]\n"],
  ["a closed code block", "```\nx\n```", "```\nx\n```\n\nSource: [[A]]\n"],
  ["an unclosed code block", "~~~~js\nx", "~~~~js\nx\n~~~~\n\nSource: [[A]]\n"],
  ["an unclosed code block in a quote", "> ```\n> x", "> ```\n> x\n\nSource: [[A]]\n"],
])("the link is a paragraph of its own after %s", (_, text, expectedText) => {
  expect(appendSourceLink(text, "[[A]]")).toBe(expectedText);
});

test("a canvas gets one card for its source, with an unused id, and keeps its unknown fields", () => {
  const node = { id: "source", type: "text", text: "A", x: -20, y: 10, width: 100, height: 50, shape: "pill" };
  const text = appendSourceCard(JSON.stringify({ nodes: [node], zoom: 2 }), "Trips/A.md");
  const card = { id: "source-2", type: "file", file: "Trips/A.md", x: -20, y: 140, width: 400, height: 200 };
  expect(JSON.parse(text)).toEqual({ nodes: [node, card], zoom: 2 });
  expect(appendSourceCard(text, "Trips/A.md")).toBe(text);
});
