import type { OutputKind } from "../../../core/skills/output/kind.ts";
import { DOCUMENT_VIEW, FEEDBACK_VIEW } from "./document-view.ts";
import type { KindView } from "./kind-view.ts";
import { PROPERTIES_VIEW } from "./properties-view.ts";
import { REWRITE_VIEW } from "./rewrite-view.ts";

export const KIND_VIEWS: Readonly<Record<OutputKind, KindView>> = {
  rewrite: REWRITE_VIEW,
  feedback: FEEDBACK_VIEW,
  document: DOCUMENT_VIEW,
  properties: PROPERTIES_VIEW,
};
