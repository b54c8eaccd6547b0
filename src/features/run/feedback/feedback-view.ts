import { ItemView } from "obsidian";

export const FEEDBACK_VIEW_TYPE = "skill-runner-feedback";

/** The side pane. It only holds the content of one run at a time, so that registering it evaluates no other code. */
export class FeedbackView extends ItemView {
  private unmountContent: (() => void) | null = null;

  getViewType(): string {
    return FEEDBACK_VIEW_TYPE;
  }

  getDisplayText(): string {
    return "Feedback";
  }

  override getIcon(): string {
    return "message-square-text";
  }

  /** Replaces the content. `mountContent` returns a function that is called when its content is removed. */
  setContent(mountContent: (parent: HTMLElement) => () => void): void {
    this.removeContent();
    this.unmountContent = mountContent(this.contentEl);
  }

  override onload(): void {
    this.contentEl.addClass("skill-runner-feedback");
    this.contentEl.createDiv({
      cls: "pane-empty",
      text: "Run a feedback skill, such as critique, to see its points here.",
    });
  }

  override onunload(): void {
    this.removeContent();
  }

  private removeContent(): void {
    this.unmountContent?.();
    this.unmountContent = null;
    this.contentEl.empty();
  }
}
