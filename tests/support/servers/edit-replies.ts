import type { RecordedRequest, ScriptedResponse, ScriptedServer } from "./scripted.ts";

/** A passage that `replyToEachNote` recognises in a request: one line that starts with "Note" and a number. */
const NOTE_LINE = /^Note (\d+) .*$/m;

/** Answers each request according to the note in it, in whatever order the requests arrive. */
export function replyToEachNote(
  server: ScriptedServer,
  createReply: (line: string, noteNumber: number) => string | ScriptedResponse,
): void {
  server.validate = ({ body }: RecordedRequest) => {
    const [line = "", noteNumber] = NOTE_LINE.exec(body.messages.at(-1).content) ?? [];
    const reply = createReply(line, Number(noteNumber));
    return typeof reply === "string" ? { chunks: [reply] } : reply;
  };
}

export const createWordyNote = (noteNumber: number): string =>
  `Note ${noteNumber} is really very long, and it links to [[Plan]].\n`;

/** Removes one word each time, so that a note that was rewritten twice differs from one that was rewritten once. */
export const removeFiller = (text: string): string => text.replace(/really |very /, "");
