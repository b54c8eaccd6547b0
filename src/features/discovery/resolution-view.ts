import type { CapabilityResolution } from "../../core/discovery/capability-resolver.ts";
import { renderCommandCard, type CommandCard } from "./command-card.ts";

export interface ResolutionActions {
  /** Returns null if the allow-list rejects `commandId`. */
  createCard(commandId: string): CommandCard | null;
  openSettings(tab: "plugins" | "community-plugins"): void;
}

const STATE_LABELS = { active: "Enabled", disabled: "Disabled", uninstalled: "Uninstalled" };

/** Renders the advice of `resolution`, then each candidate or partial match with its matched words and commands. */
export function renderResolution(
  parent: HTMLElement,
  resolution: CapabilityResolution,
  actions: ResolutionActions,
): void {
  const advice = parent.createDiv({ cls: "skill-runner-advice" });
  advice.createSpan({ text: resolution.advice });
  if (resolution.outcome !== "active") {
    const isCore = resolution.candidates[0]?.type === "core";
    advice
      .createEl("button", { text: isCore ? "Open core plugins" : "Open community plugins" })
      .addEventListener("click", () => actions.openSettings(isCore ? "plugins" : "community-plugins"));
  }
  for (const { name, state, description, matched, commands } of resolution.partialMatches ?? resolution.candidates) {
    const el = parent.createDiv({ cls: "skill-runner-candidate" });
    const header = el.createDiv({ cls: "skill-runner-candidate-head" });
    header.createEl("strong", { text: name });
    header.createSpan({
      cls: "skill-runner-card-facts",
      text: `${STATE_LABELS[state]} · matches ${matched.join(", ")}`,
    });
    if (description) el.createDiv({ text: description });
    for (const command of commands) {
      const card = actions.createCard(command.id);
      if (card) renderCommandCard(el, card);
      else el.createDiv({ cls: "skill-runner-card-facts", text: command.name });
    }
  }
}
