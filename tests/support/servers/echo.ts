import type { RecordedRequest, ScriptedResponse, ScriptedServer } from "./scripted.ts";

/** The passage of a rewrite request. Without tags, it is the first paragraph of the message. */
export function getSentPassage({ body }: RecordedRequest): string {
  const prompt: string = body.messages.at(-1).content;
  return /<passage>\n([^]*)\n<\/passage>/.exec(prompt)?.[1] ?? prompt.slice(0, prompt.indexOf("\n\n"));
}

export const correctTypos = (text: string): string => text.replaceAll(/\bteh\b/g, "the");

/** Makes `server` answer each request with its passage, with "teh" corrected. `alterResponse` overrides fields. */
export function echoCorrections(
  server: ScriptedServer,
  alterResponse: (passage: string, request: RecordedRequest) => ScriptedResponse | undefined | false = () => undefined,
): void {
  server.validate = (request) => {
    const passage = getSentPassage(request);
    return { text: correctTypos(passage), ...alterResponse(passage, request) };
  };
}
