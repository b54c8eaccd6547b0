import type { OutputKind } from "../../core/skills/output/kind.ts";

export const KIND_LABELS: Readonly<Record<OutputKind, string>> = {
  rewrite: "Rewrite",
  feedback: "Feedback",
  document: "Document",
  properties: "Properties",
};
