import type { OutputKind } from "../request.ts";
import { DOCUMENT_HANDLER } from "./document.ts";
import { FEEDBACK_HANDLER } from "./feedback.ts";
import type { OutputHandler } from "./output-handler.ts";
import { PROPERTIES_HANDLER } from "./properties.ts";
import { REWRITE_HANDLER } from "./rewrite.ts";

const OUTPUT_HANDLERS: Readonly<Record<OutputKind, OutputHandler>> = {
  rewrite: REWRITE_HANDLER,
  feedback: FEEDBACK_HANDLER,
  document: DOCUMENT_HANDLER,
  properties: PROPERTIES_HANDLER,
};

export const getOutputHandler = (kind: OutputKind): OutputHandler => OUTPUT_HANDLERS[kind];
