import { ConfirmationModal, type App, type Modal } from "obsidian";

export function openConfirmation(
  app: App,
  options: { title: string; text: string; actionLabel: string; onConfirm: () => void },
): Modal {
  const modal = new ConfirmationModal(app).setTitle(options.title).setContent(options.text);
  modal.addButton((button) => button.setButtonText(options.actionLabel).setCta().onClick(options.onConfirm));
  modal.addCancelButton().open();
  return modal;
}
