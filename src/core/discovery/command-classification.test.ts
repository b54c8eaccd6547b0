import { isRiskyCommand, isUiOnlyCommand } from "./command-classification.ts";

const createCommand = (action) => ({ id: `foo:${action}`, name: action.replace(/[-_]/g, " ") });

test.each([
  "toggle-done",
  "toggle-bold",
  "toggle-checklist-status",
  "open",
  "show",
  "new-tab",
  "showcase",
  "open-note",
])("%s is usable", (action) => expect(isUiOnlyCommand(createCommand(action))).toBe(false));

test.each([
  "toggle-left-sidebar",
  "show-panel",
  "focus-left",
  "open-settings",
  "show-statistics",
  "outline-pane",
  "toggleRibbon",
  "OPEN_GIT_VIEW",
  "close-other-tabs",
])("%s is UI-only", (action) => expect(isUiOnlyCommand(createCommand(action))).toBe(true));

test("classifies by id whatever the name's language, and by name if the id is opaque", () => {
  expect(isUiOnlyCommand({ id: "foo:toggle-sidebar", name: "Seitenleiste umschalten" })).toBe(true);
  expect(isUiOnlyCommand({ id: "foo:toggle-done", name: "Show as finished in this view" })).toBe(false);
  expect(isUiOnlyCommand({ id: "foo:cmd1", name: "Toggle sidebar" })).toBe(true);
  expect(isUiOnlyCommand({ id: "foo:tsb", name: "Toggle sidebar" })).toBe(true);
  expect(isUiOnlyCommand({ id: "foo:choice:9f2c-77ab", name: "Add a book" })).toBe(false);
});

test.each([
  ["app:delete-file", "Delete current file", true],
  ["app:reload", "Reload app without saving", true],
  ["publish:view-changes", "Changes...", true],
  ["remotely-save:start-sync", "Start", true],
  ["obsidian-shellcommands:shell-command-0", "Tidy up", true],
  ["foo:cmd7", "Execute: make", true],
  ["editor:toggle-bold", "Toggle bold", false],
  ["tables:evaluate-formulas", "Evaluate table formulas", false],
])("%s (%s) is risky: %s", (id, name, risky) => expect(isRiskyCommand({ id, name })).toBe(risky));
