import { getSelectedAttempt, type RunState } from "../../../core/runs/state.ts";
import { createIconButton, createRenderGuard, updateText } from "../../components/controls.ts";
import { formatAttemptSummary, getAttemptBadge } from "./labels.ts";

/**
 * Creates the header: the instruction, the attempt's summary and the attempt switcher. Returns its render function,
 * which skips the badges while `isEditing`, because they would need a new diff on every keystroke.
 */
export function createHeader(
  parent: HTMLElement,
  selectAttempt: (attemptIndex: number) => void,
): (run: RunState, isEditing: boolean) => void {
  const root = parent.createDiv({ cls: "skill-runner-header" });
  const description = root.createDiv({ cls: "skill-runner-about" });
  const instruction = description.createDiv({ cls: "skill-runner-instruction", attr: { dir: "auto" } });
  const label = description.createDiv({ cls: "skill-runner-label" });

  let selectedIndex = 0;
  const switcher = root.createDiv({ cls: "skill-runner-switcher", attr: { role: "group" } });
  const badgeList = switcher.createDiv({ cls: "skill-runner-verdicts" });
  const previousButton = createIconButton(switcher, "chevron-left", "Previous attempt", () =>
    selectAttempt(selectedIndex - 1),
  );
  const position = switcher.createSpan({ cls: "skill-runner-position", attr: { "aria-live": "polite" } });
  const nextButton = createIconButton(switcher, "chevron-right", "Next attempt", () =>
    selectAttempt(selectedIndex + 1),
  );
  const renderBadgesIfChanged = createRenderGuard();

  return (run, isEditing) => {
    const attempt = getSelectedAttempt(run);
    selectedIndex = run.selectedIndex;
    updateText(instruction, run.input.instruction && `“${run.input.instruction}”`);
    updateText(label, attempt ? formatAttemptSummary(attempt) : "Nothing has been sent yet.");
    switcher.toggle(attempt !== null);
    updateText(position, `attempt ${selectedIndex + 1} / ${run.attempts.length}`);
    previousButton.disabled = selectedIndex === 0;
    nextButton.disabled = selectedIndex >= run.attempts.length - 1;
    if (isEditing) return;

    const badges = run.attempts.map((each) => getAttemptBadge(run, each));
    renderBadgesIfChanged([selectedIndex, ...badges.map(({ text }) => text)], () => {
      badgeList.empty();
      badges.forEach(({ kind, icon, text }, index) => {
        const el = createIconButton(badgeList, icon, `Attempt ${index + 1}: ${text}`, () => selectAttempt(index));
        el.addClass("skill-runner-verdict", `is-${kind}`);
        el.setAttrs({ "aria-current": String(index === selectedIndex), tabindex: "-1" });
      });
    });
  };
}
