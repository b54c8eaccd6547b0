import { formatCount } from "../../../core/base/format.ts";
import type { Finding } from "../../../core/checks/check.ts";
import { getFindingKey } from "../../../core/runs/review.ts";
import { createButton, createRenderGuard } from "../../components/controls.ts";
import { renderMessage } from "../../components/message.ts";

const COLLAPSED_FINDING_COUNT = 3;

interface FindingListEvents {
  canRevealChanges(): boolean;
  revealChange(changeIndex: number): void;
  fixFinding(finding: Finding): void;
  undoFindings(findings: readonly Finding[]): void;
}

export function createFindingList(
  parent: HTMLElement,
  events: FindingListEvents,
): (findings: readonly Finding[]) => void {
  const root = parent.createDiv({ cls: "skill-runner-findings", attr: { role: "status" } });
  const renderIfChanged = createRenderGuard();

  function render(findings: readonly Finding[], maxCount: number): void {
    root.empty();
    for (const finding of findings.slice(0, maxCount)) {
      const row = renderMessage(root, "warning", finding.message);
      const [firstChangeIndex] = finding.changes;
      if (firstChangeIndex === undefined) continue;
      const actions = row.createDiv({ cls: "skill-runner-more" });
      if (events.canRevealChanges()) createButton(actions, "Show", () => events.revealChange(firstChangeIndex));
      if (finding.fix) createButton(actions, "Fix", () => events.fixFinding(finding));
      createButton(actions, "Undo", () => events.undoFindings([finding]));
    }
    if (findings.length < 2) return;
    const footer = root.createDiv({ cls: "skill-runner-more" });
    if (findings.length > maxCount)
      createButton(footer, `Show all ${formatCount(findings.length, "finding")}`, () => render(findings, Infinity));
    createButton(footer, "Undo all", () => events.undoFindings(findings));
  }

  return (findings) =>
    renderIfChanged(
      findings.flatMap((finding) => [getFindingKey(finding), finding.fix !== undefined]),
      () => render(findings, COLLAPSED_FINDING_COUNT),
    );
}
