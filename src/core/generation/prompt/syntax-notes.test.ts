import { selectSyntaxNotes } from "./syntax-notes.ts";

const getNoteNames = (passage, instruction = "") =>
  selectSyntaxNotes(passage, instruction).map(({ name }) => name.split(" ")[0]);

test.each([
  ["- [ ] Call the bank 📅 2027-02-01", "Tasks"],
  ["> 1. [x] Pay rent ⏫\r\n", "Tasks"],
  ["```tasks\nnot done\n```", "Tasks"],
  ["rating:: 5", "Dataview"],
  ["I read it in a day [pages::212].", "Dataview"],
  ["Written `= this.file.ctime`.", "Dataview"],
  ["~~~dataviewjs\ndv.list([])\n~~~", "Dataview"],
  ["Dear <% tp.file.title %>,", "Templater"],
  ["<%* tR += 1 -%>", "Templater"],
  ["> [!warning]- Careful\n> It is hot.", "Callout"],
])("%j gets the note on %s", (passage, name) => expect(getNoteNames(passage)).toEqual([name]));

test.each([
  ["turn these into tasks with due dates", "Tasks"],
  ["write a Dataview query for this", "Dataview"],
  ["make it a Templater template", "Templater"],
  ["put this in a callout", "Callout"],
])("the instruction %j gets the note on %s", (instruction, name) =>
  expect(getNoteNames("Plain words.", instruction)).toEqual([name]),
);

test.each([
  "The tasks were dull, and the callout late. ✅",
  "- [ ] A plain checkbox\nSee you 📅 soon",
  "Call `std::sort` when `a == b`, on ::1 too.",
  "Set `x` = `y`.",
  "> [1] A quoted source",
])("%j gets none", (passage) => expect(getNoteNames(passage, "tighten these tasks")).toEqual([]));
