import { createFollowUpOptions, createRetryOptions, getRecoveryAction } from "../../../core/runs/attempt-options.ts";
import { createAnswerOptions, createWriteNowOptions } from "../../../core/runs/output/conversation.ts";
import {
  getSelectedAttempt,
  getUsableReview,
  hasPendingAttempt,
  type Attempt,
  type AttemptOptions,
  type ModelOverrides,
  type RunState,
} from "../../../core/runs/state.ts";
import {
  createButton,
  createIconButton,
  createRenderGuard,
  formatKeyBinding,
  updateText,
} from "../../components/controls.ts";
import { KEY_BINDINGS } from "./key-bindings.ts";
import type { PreviewEvents, PreviewState } from "./state.ts";

export interface RetryControls {
  render(state: PreviewState): void;
  rerun(): void;
  /** Starts the attempt that `getRecoveryAction` offers, with the overrides in the form. */
  recover(): void;
  /** Focuses the answer box while the model asks, and otherwise the follow-up field. */
  focusRefine(): void;
  /** Sends the text of the answer box. `isFinal` ends the interview, and allows an empty answer. */
  submitAnswer(isFinal: boolean): void;
  /** The fields in which the user types a follow-up or an answer. */
  readonly textFields: readonly (HTMLInputElement | HTMLTextAreaElement)[];
  /** Returns false, and submits nothing, unless the follow-up field has the focus and is not blank. */
  submitFocusedFollowUp(): boolean;
}

let formCount = 0;

/** The form for another connection, model or temperature. `readOverrides` returns undefined until it is edited. */
function createOverridesForm(parent: HTMLElement, events: PreviewEvents) {
  const el = parent.createDiv({ cls: "skill-runner-choice" });
  const createField = (text: string) => el.createEl("label", { text });
  const models = el.createEl("datalist", { attr: { id: `skill-runner-models-${++formCount}` } });
  const connection = createField("Connection").createEl("select", { cls: "dropdown" });
  const model = createField("Model").createEl("input", {
    type: "text",
    placeholder: "Default",
    attr: { list: models.id },
  });
  const temperature = createField("Temperature").createEl("input", {
    type: "number",
    placeholder: "Default",
    attr: { min: 0, max: 2, step: 0.1 },
  });
  let isDirty = false;

  async function suggestModels(): Promise<void> {
    const connectionId = connection.value;
    const names = await events.listModelIds(connectionId);
    if (connectionId !== connection.value) return;
    models.empty();
    for (const value of names) models.createEl("option", { value });
  }
  el.addEventListener("input", () => (isDirty = true));
  connection.addEventListener("change", () => {
    model.value = "";
    void suggestModels();
  });

  return {
    el,
    suggest: suggestModels,
    setValues(overrides: ModelOverrides, connections: PreviewState["connections"]): void {
      connection.empty();
      for (const { id, name } of [{ id: "", name: "Default" }, ...connections]) {
        connection.createEl("option", { value: id, text: name });
      }
      connection.value = overrides.connection ?? "";
      model.value = overrides.model ?? "";
      temperature.value = String(overrides.temperature ?? "");
      isDirty = false;
    },
    readOverrides(): ModelOverrides | undefined {
      if (!isDirty) return undefined;
      return {
        connection: connection.value || undefined,
        model: model.value.trim() || undefined,
        temperature: temperature.value === "" ? undefined : temperature.valueAsNumber,
      };
    },
  };
}

/** The controls that start another attempt: with the same request, other overrides or a follow-up instruction. */
export function createRetryControls(
  parent: HTMLElement,
  events: PreviewEvents,
  close: () => void,
  commitSources: () => void,
): RetryControls {
  let currentRun: RunState | null = null;
  let attempt: Attempt | null = null;
  const form = createOverridesForm(parent, events);
  form.el.hide();
  const row = parent.createDiv({ cls: "skill-runner-reroll" });
  const answerBox = row.createEl("textarea", {
    cls: "skill-runner-answer-box",
    attr: { dir: "auto", placeholder: "Your answer", title: "Your answer" },
  });
  const input = row.createEl("input", { type: "text", attr: { dir: "auto", enterkeyhint: "send" } });
  input.placeholder = "Refine: shorter, keep the first sentence…";
  input.title = `Follow-up instruction (${formatKeyBinding(KEY_BINDINGS.refine)})`;

  const rerun = () => events.startAttempt(createRetryOptions(attempt, form.readOverrides()));
  const submitFollowUp = () => submitDraft(currentRun && createFollowUpOptions(currentRun, input.value));
  function submitDraft(options: AttemptOptions | null): void {
    if (!options) return;
    commitSources();
    events.dispatch({ type: "draft", text: "" });
    events.startAttempt({ ...options, overrides: form.readOverrides() ?? options.overrides });
  }
  const textFields = [input, answerBox];
  for (const field of textFields)
    field.addEventListener("input", () => events.dispatch({ type: "draft", text: field.value }));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && !event.ctrlKey && !event.metaKey) submitFollowUp();
  });
  const refineButton = createButton(row, "Refine", submitFollowUp, KEY_BINDINGS.refine);
  const rerunButton = createButton(row, "Re-run", rerun, KEY_BINDINGS.rerun);
  // Not beside Replace, where a click just after the reply finishes would write unreviewed text.
  const pendingButtons = [
    createButton(row, "Keep writing", close, KEY_BINDINGS.keepWriting),
    createButton(row, "Stop", () => events.stop(), KEY_BINDINGS.escape),
  ];
  const overridesButton = createIconButton(
    row,
    "sliders-horizontal",
    "Another connection, model or temperature",
    () => {
      const isExpanded = overridesButton.getAttr("aria-expanded") !== "true";
      overridesButton.setAttr("aria-expanded", String(isExpanded));
      form.el.toggle(isExpanded);
      if (isExpanded) void form.suggest();
    },
  );
  overridesButton.setAttr("aria-expanded", "false");
  const renderIfChanged = createRenderGuard();

  return {
    rerun,
    recover() {
      const action = currentRun && getRecoveryAction(currentRun, form.readOverrides());
      if (action) events.startAttempt(action.options);
    },
    textFields,
    focusRefine: () => (answerBox.isConnected ? answerBox : input).focus(),
    submitAnswer(isFinal) {
      const createOptions = isFinal ? createWriteNowOptions : createAnswerOptions;
      submitDraft(currentRun && createOptions(currentRun, answerBox.value));
    },
    submitFocusedFollowUp() {
      const hasText = input.doc.activeElement === input && input.value.trim() !== "";
      if (hasText) submitFollowUp();
      return hasText;
    },
    render({ run, connections, questions }) {
      currentRun = run;
      attempt = getSelectedAttempt(run);
      const isAsking = questions !== null;
      for (const field of textFields) if (field.value !== run.followUpDraft) field.value = run.followUpDraft;
      row.toggleClass("is-asking", isAsking);
      if (!isAsking) answerBox.detach();
      else if (!answerBox.isConnected) row.prepend(answerBox);
      input.toggle(!isAsking);
      for (const el of pendingButtons) el.toggle(hasPendingAttempt(run));
      rerunButton.toggle(!hasPendingAttempt(run));
      refineButton.toggle(!hasPendingAttempt(run) && !isAsking);
      input.disabled = refineButton.disabled = !getUsableReview(run) || attempt?.result?.isInterim === true;
      updateText(rerunButton.find("span"), attempt ? "Re-run" : "Send");
      rerunButton.toggleClass("mod-cta", !attempt);
      renderIfChanged([attempt?.options], () => form.setValues(attempt?.options.overrides ?? {}, connections));
    },
  };
}
