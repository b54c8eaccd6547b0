import type { ActiveRun, RunHost } from "./active-run.ts";
import { ATTEMPT_COMMAND_FACTORIES } from "./compare/commands.ts";
import { createOpenInPaneCommand } from "./feedback/presenter.ts";
import { createReviewInNoteCommand } from "./inline/inline-presenter.ts";
import type { PreviewCommand } from "./preview/commands.ts";

/** The commands that the dialog offers beside the actions of the run's output kind, in display order. */
const COMMAND_FACTORIES: readonly ((run: ActiveRun, host: RunHost) => PreviewCommand)[] = [
  createReviewInNoteCommand,
  createOpenInPaneCommand,
  ...ATTEMPT_COMMAND_FACTORIES,
];

export const createDialogCommands = (run: ActiveRun, host: RunHost): PreviewCommand[] =>
  COMMAND_FACTORIES.map((createCommand) => createCommand(run, host));
