import { Modal, type App } from "obsidian";
import type { Problem } from "../../core/base/problem.ts";
import type { CapabilityResolution } from "../../core/discovery/capability-resolver.ts";
import type { ChatProgress } from "../../core/providers/types.ts";
import { createButton } from "../components/controls.ts";
import { renderCommandCard, type CommandCard } from "./command-card.ts";
import { renderResolution, type ResolutionActions } from "./resolution-view.ts";

/** Renders the progress and result of one request. Each request has its own view. */
export interface PluginRequestView {
  showSentSkills(connection: string, skills: readonly { readonly name: string; readonly text: string }[]): void;
  showProgress(progress: ChatProgress): void;
  showCard(card: CommandCard): void;
  /** Shows the local resolver's result, the fallback when the model offers no command. */
  showResolution(resolution: CapabilityResolution, actions: ResolutionActions): void;
  showResult(outcome: { text?: string; model?: string; problem?: Problem | null; stopped?: boolean }): void;
}

export interface PluginRequestHandlers {
  sendRequest(request: string, view: PluginRequestView): void;
  cancelRequest(): void;
}

const PHASE_LABELS = { loading: "Loading the model…", reading: "Reading…", thinking: "Thinking…", writing: "Writing…" };

function createRequestView(parent: HTMLElement, onEnd: () => void): PluginRequestView {
  parent.empty();
  const status = parent.createDiv({ cls: "skill-runner-card-facts", text: "Asking…", attr: { role: "status" } });
  // The cards precede the reply, so that streaming text cannot move a Run button away from the pointer.
  const cards = parent.createDiv({ cls: "skill-runner-discovery-cards" });
  const reply = parent.createDiv({ cls: "skill-runner-discovery-reply" });
  const context = parent.createDiv({ cls: "skill-runner-discovery-context" });
  const appendDetails = (summary: string, text: string) => {
    const details = context.createEl("details");
    details.createEl("summary", { text: summary });
    details.createEl("pre", { text });
  };
  return {
    showSentSkills(connection, skills) {
      const names = skills.map(({ name }) => name).join(", ") || "no plugin skill";
      const texts = skills.map(({ text }) => text);
      appendDetails(
        `Sent to ${connection}: ${names}`,
        [...texts, "Your request was sent. No text of a note was."].join("\n\n"),
      );
    },
    showProgress(progress) {
      if (progress.type === "phase") status.setText(PHASE_LABELS[progress.phase]);
      if (progress.type === "text") reply.appendText(progress.delta);
      if (progress.type === "retry" || progress.type === "tool") reply.empty();
      if (progress.type === "retry")
        status.setText(`${progress.problem.message} Trying again in ${progress.seconds} s.`);
      if (progress.type === "tool") {
        const { name, args, outcome } = progress.call;
        const call = `${name} ${args}`.slice(0, 200);
        appendDetails(
          `${outcome.ok ? "Called" : "Refused"} ${call}`,
          outcome.ok ? outcome.value : outcome.problem.message,
        );
      }
    },
    showCard: (card) => renderCommandCard(cards, card),
    showResolution(resolution, actions) {
      cards.createDiv({ cls: "skill-runner-card-facts", text: "The model offered no command. By your words alone:" });
      renderResolution(cards, resolution, actions);
    },
    showResult({ text = "", model, problem, stopped }) {
      status.setText(
        problem?.message ?? (stopped ? "Stopped." : `Answered by ${model}. Nothing runs until you press Run.`),
      );
      status.toggleClass("skill-runner-card-failed", Boolean(problem));
      reply.setText(text);
      onEnd();
    },
  };
}

/** Sends `request` immediately unless it is blank. Closing the modal cancels the pending request. */
export function openPluginRequestModal(
  app: App,
  title: string,
  request: string,
  handlers: PluginRequestHandlers,
): Modal {
  const modal = new Modal(app);
  modal.setTitle(title);
  modal.modalEl.addClass("skill-runner-discovery");
  const row = modal.contentEl.createDiv({ cls: "skill-runner-discovery-ask" });
  const input = row.createEl("input", {
    type: "text",
    value: request,
    placeholder: "Such as: make a Kanban board",
    attr: { "aria-label": "Request" },
  });
  const button = createButton(row, "Ask", () => (isBusy ? handlers.cancelRequest() : submitRequest()));
  const results = modal.contentEl.createDiv({ cls: "skill-runner-discovery-results" });

  let isBusy = false;
  const setBusy = (value: boolean) => {
    isBusy = value;
    button.setText(isBusy ? "Stop" : "Ask");
  };
  const submitRequest = () => {
    if (isBusy || !input.value.trim()) return;
    setBusy(true);
    handlers.sendRequest(
      input.value.trim(),
      createRequestView(results, () => setBusy(false)),
    );
  };
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) submitRequest();
  });
  modal.onClose = () => handlers.cancelRequest();
  setBusy(false);
  modal.open();
  input.focus();
  submitRequest();
  return modal;
}
