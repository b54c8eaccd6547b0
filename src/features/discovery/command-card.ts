import type { CommandOffer } from "../../core/discovery/command-offer.ts";

export interface CommandCardStatus {
  readonly message: string;
  readonly failed: boolean;
  readonly undo?: () => CommandCardStatus;
}

export interface CommandCard {
  readonly offer: CommandOffer;
  /** The note on which the command would run, or null if none is open. */
  readonly notePath: string | null;
  runCommand(): Promise<CommandCardStatus>;
}

/** Ignores the second click of a double click: the first resizes the card, which can move another button there. */
const addSingleClickListener = (button: HTMLElement, onClick: () => void) =>
  button.addEventListener("click", (event) => event.detail > 1 || onClick());

/** Renders one command with its Run button. `card.runCommand` is called only in response to the user's click. */
export function renderCommandCard(parent: HTMLElement, card: CommandCard): void {
  const { offer, notePath } = card;
  const el = parent.createDiv({ cls: "skill-runner-card", attr: { role: "group", "aria-label": offer.name } });
  const details = el.createDiv({ cls: "skill-runner-card-about" });
  details.createDiv({ cls: "skill-runner-card-name", text: offer.name });
  const facts = details.createDiv({ cls: "skill-runner-card-facts" });
  facts.createSpan({ text: `${offer.plugin} · ${notePath === null ? "no note is open" : `on ${notePath}`} · ` });
  facts.createEl("code", { text: offer.id });
  const status = details.createDiv({ cls: "skill-runner-card-status", attr: { role: "status" } });
  const runButton = el.createEl("button", { text: "Run", cls: "mod-cta" });

  function showStatus({ message, failed, undo }: CommandCardStatus, action?: { label: string; onClick(): void }): void {
    status.setText(message);
    status.toggleClass("skill-runner-card-failed", failed);
    const nextAction = action ?? (undo && { label: "Restore the text", onClick: () => showStatus(undo()) });
    if (!nextAction) return;
    const button = status.createDiv().createEl("button", { text: nextAction.label, cls: action ? "mod-warning" : "" });
    addSingleClickListener(button, () => nextAction.onClick());
  }

  let isRunning = false;
  async function runCommand(): Promise<void> {
    if (isRunning) return;
    isRunning = true;
    status.empty();
    const result = await card.runCommand();
    isRunning = false;
    showStatus(result);
    if (result.failed) return;
    runButton.setText("Run again");
    runButton.removeClass("mod-cta");
  }

  const message =
    "This may delete, publish or sync something, reload the app or run a program. It cannot be undone here.";
  const requestConfirmation = () =>
    showStatus({ message, failed: true }, { label: "Run anyway", onClick: () => void runCommand() });
  addSingleClickListener(runButton, () => (offer.risky ? requestConfirmation() : void runCommand()));
}
