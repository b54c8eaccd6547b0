import { Platform } from "obsidian";
import { formatCount } from "../../../core/base/format.ts";
import { createError, formatProblem } from "../../../core/base/problem.ts";
import { formatApplyInstruction } from "../../../core/generation/outputs/feedback/apply-points.ts";
import { parseFeedback } from "../../../core/generation/outputs/feedback/points.ts";
import { mapGaps } from "../../../core/passage/gaps.ts";
import { DEFAULT_ATTEMPT_OPTIONS, getWarnings, type Attempt, type FinishedAttempt } from "../../../core/runs/state.ts";
import { getProtectedTerms } from "../../../core/skills/protected-terms.ts";
import { captureRange } from "../../../hosts/obsidian/editor/capture.ts";
import { copyText } from "../../components/clipboard.ts";
import { createButton, createIconButton, updateText } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";
import { notifyProblems } from "../../components/notices.ts";
import type { ActiveRun, RunHost, RunLaunch } from "../active-run.ts";
import { createKindSwitch } from "../kinds/kind-switch.ts";
import { formatAttemptSummary } from "../preview/labels.ts";
import { collectRunProblems } from "../run-problems.ts";
import { createNoteMarks } from "./note-marks.ts";
import { createPointList } from "./point-list.ts";

const NO_EDITOR = createError("no-editor", "The passage's note or editor no longer exists. You can copy the feedback.");
const NO_PASSAGE = createError("no-passage", "The passage has been deleted from the note. Nothing was sent.");

function renderMessages(parent: HTMLElement, { session, capture }: ActiveRun, { result }: FinishedAttempt): void {
  const { status, problem } = result.generation;
  if (status !== "ready")
    renderMessage(parent, "warning", `${problem?.message ?? "Stopped."} The feedback is unfinished.`);
  for (const each of [...getWarnings(result), ...collectRunProblems(session.getState(), capture)])
    renderMessage(parent, each.severity, formatProblem(each));
}

/** Renders the points of `attempt` in `parent`, and marks them in the note. Returns a function that removes the marks. */
export function mountFeedbackPane(
  parent: HTMLElement,
  run: ActiveRun,
  host: RunHost,
  attempt: Attempt & FinishedAttempt,
): () => void {
  const { app, store } = host;
  const { trackedPassage, noteName } = run.capture;
  const { passage, gaps } = run.session.getState().input;
  const { review } = attempt.result;
  const entries = parseFeedback(passage, review.proposedText, gaps);
  const tickedIndices = new Set(review.tickedIndices?.filter((index) => entries[index]?.isPoint));

  /** On a phone the sidebar covers the note. */
  function uncoverNote(): void {
    if (Platform.isPhone) app.workspace.rightSplit.collapse();
  }

  /** Starts a run on the passage as it is now, with the sources of this one. */
  async function launchOnPassage(launch: Omit<RunLaunch, "capture">) {
    if (trackedPassage.locate().status === "away") await trackedPassage.revealNote();
    const range = marks.locatePassage();
    if (!range) return notifyProblems([NO_EDITOR]);
    if (range.from === range.to && passage.text !== "") return notifyProblems([NO_PASSAGE]);
    const capture = captureRange(app, range, store.get().noteContext);
    if (!capture.ok) return notifyProblems([capture.problem]);
    uncoverNote();
    const sourceLinks = run.session.getState().input.sources;
    const nextGaps = gaps && mapGaps(passage.text, gaps, capture.value.passage.text);
    const parameters = { ...launch.parameters, sourceLinks };
    await host.launchRun({
      ...launch,
      capture: { ...capture.value, gaps: nextGaps },
      parameters,
    });
  }

  function applyPoints(): void {
    const points = entries.filter((_, index) => tickedIndices.has(index));
    const instruction = formatApplyInstruction(points);
    const overrides = run.setup.resolveOverrides(attempt.options.overrides);
    if (!overrides.ok) return notifyProblems([overrides.problem]);
    const protectedTerms = getProtectedTerms(store.get().skills, run.session.getState().input.skill?.name);
    void launchOnPassage({
      skillName: null,
      parameters: { instruction, outputKind: "rewrite", protectedTerms },
      attempt: { ...DEFAULT_ATTEMPT_OPTIONS, overrides: overrides.value },
      isRepeatable: false,
    });
  }

  function runAgain(): void {
    const { skill, instruction, outputKind } = run.session.getState().input;
    void launchOnPassage({ skillName: skill?.name ?? null, parameters: { instruction, outputKind } });
  }

  const header = parent.createDiv({ cls: "skill-runner-feedback-header" });
  header.createDiv({ cls: "skill-runner-feedback-title", text: [run.title, noteName].filter(Boolean).join(" · ") });
  createKindSwitch(header, run, host)();
  header.createDiv({ cls: "skill-runner-label", text: formatAttemptSummary(attempt) });

  const body = parent.createDiv({ cls: "skill-runner-feedback-points", attr: { tabindex: "-1" } });
  renderMessages(body, run, attempt);
  const pointList = createPointList(body, entries, tickedIndices, {
    getStatus: (anchorIndex) => marks.getStatus(anchorIndex),
    onTick() {
      run.session.dispatch({ type: "tick", tickedIndices: [...tickedIndices] });
      renderTickCount();
    },
    onActivate: (anchorIndices) => marks.setActive(anchorIndices),
    reveal(anchorIndex) {
      void marks.reveal(anchorIndex).then((isRevealed) => (isRevealed ? uncoverNote() : notifyProblems([NO_EDITOR])));
    },
  });
  const marks = createNoteMarks({
    file: run.capture.file,
    app,
    trackedPassage,
    passage,
    ranges: pointList.anchorRanges,
    onStatusChange: () => pointList.renderStatuses(),
    onCursorEnter: (anchorIndex) => pointList.showPoint(anchorIndex),
  });

  const footer = parent.createDiv({ cls: "skill-runner-feedback-footer" });
  const tickCount = footer.createDiv({ cls: "skill-runner-label", attr: { role: "status" } });
  createIconButton(footer, "copy", "Copy", () => void copyText(review.proposedText));
  createIconButton(footer, "refresh-cw", "Run on the current text", runAgain);
  createIconButton(footer, "maximize-2", "Open in dialog", () => run.present("dialog"));
  const applyButton = createButton(footer, "Apply these", applyPoints);
  applyButton.addClass("mod-cta");

  function renderTickCount(): void {
    const pointCount = entries.filter(({ isPoint }) => isPoint).length;
    updateText(tickCount, `${tickedIndices.size} of ${formatCount(pointCount, "point")} ticked`);
    applyButton.disabled = tickedIndices.size === 0;
  }

  renderTickCount();
  pointList.renderStatuses();
  marks.refresh();
  return () => marks.dispose();
}
