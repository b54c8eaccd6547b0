import { formatCount } from "../../../core/base/format.ts";
import type { FollowUp } from "../../../core/generation/request.ts";
import { createButton } from "../../components/controls.ts";
import { renderMarkdown } from "../../components/markdown-view.ts";
import { createAside } from "../preview/text-view.ts";

/** Creates a turn of the conversation, and returns the element for its text. */
function createTurn(parent: HTMLElement, speaker: "Model" | "You"): HTMLElement {
  const turn = parent.createDiv({ cls: ["skill-runner-turn", speaker === "You" ? "is-user" : "is-model"] });
  turn.createDiv({ cls: "skill-runner-label", text: speaker });
  return turn;
}

/** Renders the model's questions as Markdown, and the user's answers as typed. */
function renderTurns(parent: HTMLElement, turns: readonly FollowUp[]): void {
  for (const { previousText, instruction } of turns) {
    renderMarkdown(createTurn(parent, "Model"), previousText);
    createTurn(parent, "You").createDiv({ cls: "skill-runner-answer", text: instruction, attr: { dir: "auto" } });
  }
}

/** Renders `turns`, and returns the element for the model's next turn. */
export function renderOpenConversation(parent: HTMLElement, turns: readonly FollowUp[]): HTMLElement {
  renderTurns(parent, turns);
  const turn = createTurn(parent, "Model");
  turn.addClass("is-current");
  return turn;
}

/** `useAsResult` is for a result that consists of questions, such as a quiz. Null omits its button. */
export function renderQuestions(parent: HTMLElement, questions: string, useAsResult: (() => void) | null): void {
  renderMarkdown(parent, questions);
  if (useAsResult) createButton(parent.createDiv({ cls: "skill-runner-more" }), "Use as the result", useAsResult);
}

/** Renders the `turns` that led to a result, collapsed. */
export function renderFinishedConversation(parent: HTMLElement, turns: readonly FollowUp[]): void {
  if (turns.length === 0) return;
  const aside = createAside(parent, `Conversation (${formatCount(turns.length, "answer")})`, false);
  aside.addClass("skill-runner-conversation");
  renderTurns(aside, turns);
}
