import { summarizeProperties } from "./vault-properties.ts";

test("properties are ordered by use, and have the most frequent type of their values", () => {
  const frontMatters = [
    { due: "2027-01-08", Rating: "high" },
    { rating: 4, topics: [] },
    { rating: 5, topics: null },
    { rating: null, summary: "" },
  ];
  expect(summarizeProperties(frontMatters)).toEqual([
    { name: "Rating", type: "number" },
    { name: "topics", type: "list" },
    { name: "due", type: "date" },
    { name: "summary", type: "text" },
  ]);
});
