import type { TextField } from "../components/sources/link-completion.ts";
import { createSourceField } from "../components/sources/source-field.ts";
import type { ActiveRun, RunHost } from "./active-run.ts";
import { bindSourceOptions } from "./source-options.ts";

export interface FollowUpSources {
  /** Adds the links in the text fields to the run's sources. Call it before the follow-up is sent and its field cleared. */
  commit(): void;
  dispose(): void;
}

/** Shows the sources of `run` as chips in `parent`, and completes `[[` in `textFields`, which hold the user's follow-up. */
export function createFollowUpSources(
  parent: HTMLElement,
  textFields: readonly TextField[],
  { session, capture }: Pick<ActiveRun, "session" | "capture">,
  { app, store }: Pick<RunHost, "app" | "store">,
): FollowUpSources {
  const field = createSourceField(parent, {
    app,
    textFields,
    getLoadOptions: bindSourceOptions(app, store, capture),
    onToggle: (links) => session.setSourceLinks(links),
  });
  let { sources } = session.getState().input;
  field.setDefaultLinks(sources);
  const unsubscribe = session.subscribe(() => {
    if (sources === session.getState().input.sources) return;
    sources = session.getState().input.sources;
    field.setDefaultLinks(sources);
  });
  return {
    commit: () => session.setSourceLinks(field.getLinks()),
    dispose() {
      unsubscribe();
      field.dispose();
    },
  };
}
