import type { App } from "obsidian";
import type { SourceLoadOptions } from "../../core/generation/sources/load-sources.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import type { CapturedPassage } from "../../hosts/obsidian/editor/capture.ts";
import { createSourceReader } from "../../hosts/obsidian/source-reader.ts";

/** Returns a function that gives the current options for reading the sources of a run on `capture`. */
export function bindSourceOptions(
  app: App,
  store: SettingsStore,
  capture: CapturedPassage,
): () => Required<SourceLoadOptions> {
  const reader = createSourceReader(app, () => capture.file?.path ?? "");
  return () => ({ reader, passage: capture.passage, budget: store.get().skills.sourceBudget });
}
