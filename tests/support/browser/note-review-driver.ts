import type { PreviewFixture } from "./preview-fixture.ts";

/** Drives a review in the note, in the visible tab. */
export function createNoteReviewDriver({ host, page, model, runSkill, getButton }: PreviewFixture) {
  const bar = page.locator(".skill-runner-review-bar:visible");
  const suggestions = page.locator(".skill-runner-suggestion:visible");
  return {
    bar,
    suggestions,
    getBarButton: (name: string) => bar.getByRole("button", { name, exact: true }),
    listInsertions: () => suggestions.locator("ins").allTextContents(),
    waitForStatus: (text: string) => bar.getByText(text).waitFor(),
    /** Runs a skill on `passage` in the dialog, and moves the run into the note. */
    async startReview(passage: string, reply: string): Promise<void> {
      model.reply(reply);
      await host.selectText(passage);
      await runSkill();
      await getButton("Review in note").click();
      await bar.waitFor();
    },
  };
}
