/** The interface between the run controller and the views of a run. It has types only, so any view may import it. */
import type { App } from "obsidian";
import type { SourceLink } from "../../core/generation/sources/source-links.ts";
import type { NoteWriter } from "../../core/runs/note-writer.ts";
import type { RunSession, SessionParameters } from "../../core/runs/session.ts";
import type { AttemptOptions, RunState } from "../../core/runs/state.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import type { CapturedPassage } from "../../hosts/obsidian/editor/capture.ts";
import type { SkillSetup } from "./skill-setup.ts";

export type PresenterId = "dialog" | "inline" | "feedback";

/** Shows one `RunSession`. A run has one presenter at a time, and all state that outlives it is in the session. */
export interface RunPresenter {
  /** Shows the run, or focuses it if it is shown. */
  open(): void;
  isOpen(): boolean;
  /** Closes the view and unsubscribes. The session is not disposed. */
  dispose(): void;
}

/** A run that is in memory: a session, joined to a tracked passage and a presenter. */
export interface ActiveRun {
  /** Unique across restarts. */
  readonly id: string;
  readonly title: string;
  readonly capture: CapturedPassage;
  readonly session: RunSession;
  readonly setup: SkillSetup;
  getPresenterId(): PresenterId;
  /** Opens the run in `presenterId`, and disposes any other presenter. Defaults to the current presenter. */
  present(presenterId?: PresenterId): void;
  isOpen(): boolean;
  /** Moves the run to the dialog without opening it. */
  dismiss(): void;
  /** Stops the run and releases its passage. */
  dispose(): void;
}

/** How a run starts. With none of `attempt`, `readyText` and `restored`, it starts a default attempt. */
export interface RunLaunch {
  /** The run owns it from here on, and releases it, also if it does not start. */
  readonly capture: CapturedPassage;
  /** Null runs the instruction alone. */
  readonly skillName: string | null;
  /** Overrides what the capture, the skill and the settings determine. */
  readonly parameters?: Partial<Omit<SessionParameters, "skill">>;
  /** Links that the user typed. They follow the skill's standing notes, unless `parameters` names the sources. */
  readonly typedLinks?: readonly SourceLink[];
  /** The options of the first attempt, such as a follow-up. Null sends nothing, to preview the context. */
  readonly attempt?: AttemptOptions | null;
  /** A result to review as the first attempt. Nothing is sent. */
  readonly readyText?: string;
  /** A stored run, without a pending attempt. Nothing is sent, and it opens even if its skill no longer exists. */
  readonly restored?: { readonly id: string; readonly state: RunState };
  /** False if the instruction fits only this passage, so that "Repeat last skill" must not repeat it. */
  readonly isRepeatable?: boolean;
  /** Replaces the editor's writer, so that a batch can record the write. */
  readonly writer?: NoteWriter;
  /** Defaults to the value of `choosePresenter`. */
  readonly presenterId?: PresenterId;
}

export interface PickOptions extends Pick<RunLaunch, "presenterId"> {
  readonly onCancel?: () => void;
}

/** What the controller provides to presenters and to other views. */
export interface RunHost {
  readonly app: App;
  readonly store: SettingsStore;
  openSettings(): void;
  /** Creates a run and presents it. Resolves to null, after a notice, if it cannot start. */
  launchRun(launch: RunLaunch): Promise<ActiveRun | null>;
  /** Opens the picker, and launches the chosen skill on `capture`, which it owns from here on. */
  pickSkill(capture: CapturedPassage, options?: PickOptions): void;
  /** Newest first. */
  listRuns(): readonly ActiveRun[];
  /** Calls `listener` when a run is added or disposed, or changes its presenter. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}
