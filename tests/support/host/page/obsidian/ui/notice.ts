/** The text of every notice so far. */
export const noticeTexts = [];

export class Notice {
  containerEl = createDiv("notice");
  messageEl = this.containerEl.createDiv("notice-message");
  noticeEl = this.messageEl;

  constructor(message, duration = 4000) {
    const { body } = activeDocument;
    (body.find(".notice-container") ?? body.createDiv("notice-container")).append(this.containerEl);
    this.setMessage(message);
    this.containerEl.addEventListener("click", () => this.hide());
    if (duration > 0) window.setTimeout(() => this.hide(), duration);
  }
  setMessage(message) {
    this.messageEl.setText(message);
    noticeTexts.push(this.messageEl.innerText);
    return this;
  }
  hide() {
    this.containerEl.detach();
  }
}
