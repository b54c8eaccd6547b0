import * as fc from "fast-check";
import { createSelectionArbitrary, PROSE_WORDS } from "../../../../tests/support/markdown-arbitraries.ts";
import { findComments } from "../../markdown/parser.ts";
import { selectPassage } from "../../passage/passage.ts";
import { createRunRequest } from "../create-request.ts";
import { buildChatRequest } from "../prompt/chat-request.ts";
import { getNoteContext } from "../prompt/note-context.ts";
import { hideComments } from "./hide.ts";
import { restoreComments } from "./restore.ts";

/** `«»` mark the selection, which is the whole note by default. */
function hideInNote(note) {
  const doc = note.replace(/[«»]/g, "");
  const [from, to] = note.includes("«") ? [note.indexOf("«"), note.indexOf("»") - 1] : [0, doc.length];
  return hideComments(selectPassage(doc, from, to).passage);
}

test.each([
  ["One %%s%% two.", "One two."],
  ["One two %%s%%.", "One two."],
  ["One. %%s%% %%t%%", "One."],
  ["%%s%% One.", "One."],
  ["- %%s%% One", "- One"],
  ["on%%s%%e", "one"],
  ["One %%s%%  \ntwo", "One  \ntwo"],
  ["One.\n\n%%\ns\n\nt\n%%\n\nTwo.", "One.\n\nTwo."],
  ["One.\r\n\r\n%%s%%\r\n\r\nTwo.", "One.\r\n\r\nTwo."],
  ["One.\n%%s%%\n\nTwo.", "One.\n\nTwo."],
  ["> One.\n>\n> %%s%%\n>\n> Two.", "> One.\n>\n> Two."],
  ["- One\n- %%s%%\n- Two", "- One\n- Two"],
  ["One.\n\n%% never closed\n\ns", "One.\n\n"],
  ["One. %% never closed\nsecond line\n\nTwo.", "One.\n\nTwo."],
  ["- One %% never closed\r\n- Two", "- One\r\n- Two"],
  ["| a | b |\n|-|-|\n| c %% never closed | d |", "| a | b |\n|-|-|\n| c | d |"],
  ["It is 100%% sure.", "It is 100%% sure."],
  ["Do it. %% don`t tell %% Use `x` here.", "Do it. Use `x` here."],
  ["Use `%%this%%`.\n\n```mermaid\n%% line\n```", "Use `%%this%%`.\n\n```mermaid\n%% line\n```"],
  ["One %%s «t%% two %%u» v%%.", "two"],
  ["%%\ns\n\n«t\n%%\n\nOne.»", "One."],
  ["One %%s «inside it» t%%.", "inside it"],
  ["One «%%s%%» two.", ""],
])("%j is sent as %j, and an unchanged reply gives the passage back", (note, expected) => {
  const source = hideInNote(note);
  expect(source.passage.text).toBe(expected);
  expect(restoreComments(source, expected)).toBe(/«([^]*)»/.exec(note)?.[1] ?? note);
});

test.each([
  ["It is really %%s%% very cold.", "It is really cold.", "It is really %%s%% cold."],
  ["Teh one. %% never closed\n\nTwo.", "The one.\n\nTwo.", "The one. %% never closed\n\nTwo."],
  ["It is teh %%s%% end.", "It is the end.", "It is the %%s%% end."],
  ["No full stop %%s%%", "No full stop.", "No full stop. %%s%%"],
  ["Teh end. %%s%% ^id", "The end. ^id", "The end. %%s%% ^id"],
  ["Es regnet. %%s%% Wir lesen viel.", "It rains. We read a lot.", "It rains. %%s%% We read a lot."],
  ["今天下雨。%%s%%我们看书。", "It rains. We read.", "It rains.%%s%% We read."],
  ["Eins hier.\n\n%%s%%\n\nZwei dort.", "One here.\n\nTwo there.", "One here.\n\n%%s%%\n\nTwo there."],
  ["One here.\n\n%%s%%\n\nTwo there.", "One here, two there.", "One here, two there.\n\n%%s%%"],
  ["One.\n\nCut %%s%% this.\n\nTwo.", "One.\n\nTwo.", "One.\n\n%%s%% Two."],
  ["%%s%%\nOne here.\n%%t%%", "- One here\n", "%%s%%\n- One here\n%%t%%"],
  ["%%s%% Buy milk.", "- [ ] Buy milk.", "- [ ] %%s%% Buy milk."],
  ["%%s%% Title here", "# Title here", "# %%s%% Title here"],
  ["Run npm %%s%% test now.", "Run `npm test` now.", "Run `npm test` %%s%% now."],
  ["See trip %%s%% plan now.", "See [[trip plan]] now.", "See [[trip plan]] %%s%% now."],
  ["let a %%s%% = 1", "```js\nlet a = 1\n```", "```js\nlet a = 1\n```\n%%s%%"],
  ["| a | b |\n|-|-|\n| teh %%s%% | c |", "| a | b |\n|-|-|\n| the | c |", "| a | b |\n|-|-|\n| the %%s%% | c |"],
  ["Tea 2.\n%%s%%\nJam 3.", "| Tea | 2 |\n|-|-|\n| Jam | 3 |", "| Tea | 2 |\n|-|-|\n| Jam | 3 |\n\n%%s%%"],
  ["One %%s «t%% teh two %%u» v%%.", "- The two.", "t%% - The two. %%u"],
])("the comments of %j return into %j", (note, result, expected) => {
  expect(restoreComments(hideInNote(note), result)).toEqual(expected);
});

describe("for any selection in a note", () => {
  const SECRET = "zq";
  /** Every comment of `doc` has only secret words, and the selection does not lie inside one. */
  const selectionArbitrary = createSelectionArbitrary()
    .map(({ doc: original, anchor, head }) => {
      const doc = original.replace(/%%[^%]*%%/g, (comment) => comment.replace(/\p{L}/gu, (_, at) => SECRET[at % 2]));
      return { doc, ...selectPassage(doc, anchor, head) };
    })
    .filter(({ doc, from, to, passage: { text } }) => {
      const [start, end] = [to - text.trimStart().length, from + text.trimEnd().length];
      const comments = findComments(doc);
      return comments.length > 0 && !comments.some((comment) => comment.from <= start && end <= comment.to);
    });
  const assertProperty = (predicate) =>
    fc.assert(fc.property(selectionArbitrary, predicate), { seed: 13, numRuns: 150 });

  test("no comment's text is in the request, from the passage, the context or a follow-up", async () => {
    await assertProperty(({ doc, from, to, passage }) => {
      const noteContext = getNoteContext(doc, from, to, "note");
      const followUps = [{ previousText: passage.text, instruction: "again" }];
      const request = buildChatRequest(createRunRequest({ skill: null, passage, noteContext, followUps }));
      expect(JSON.stringify(request)).not.toMatch(/zq|qz|%%/);
    });
  });

  test("a reply that changes one word leaves every comment where it stood", async () => {
    const replaceWord = (text) => text.replace(new RegExp(`(?<!\\S)(?:${PROSE_WORDS.join("|")})(?= )`), "pebble");
    await assertProperty(({ passage }) => {
      const source = hideComments(passage);
      const result = restoreComments(source, replaceWord(source.passage.text));
      expect(result.replace(/\p{L}+/gu, "w")).toBe(passage.text.replace(/\p{L}+/gu, "w"));
    });
  });

  test("a reply that is any other note keeps every comment as a comment", async () => {
    const listComments = (text) => findComments(text).map(({ from, to }) => text.slice(from, to));
    const resultArbitrary = createSelectionArbitrary({ hasComments: false }).map(({ doc }) => doc);
    const property = fc.property(selectionArbitrary, resultArbitrary, ({ doc }, result) => {
      const restored = restoreComments(hideComments(selectPassage(doc, 0, doc.length).passage), result);
      expect(listComments(restored).toSorted()).toEqual(listComments(doc).toSorted());
    });
    await fc.assert(property, { seed: 13, numRuns: 150 });
  });
});
