import type { SettingDefinitionPage } from "obsidian";

const LOCAL_ONLY_NOTE = "Only with a model on this machine, never a paid or cloud one.";

export const createRewritingPage = (): SettingDefinitionPage => ({
  type: "page",
  name: "Rewriting",
  desc: "Where you review, what the model may read, and what is prepared ahead.",
  items: [
    {
      name: "Review in note",
      desc: "Start a run from a small prompt at the selection, and review a rewrite in the editor instead of the dialog.",
      control: { type: "toggle", key: "reviewInNote" },
    },
    {
      name: "Check meaning with the model",
      desc: "After a rewrite, ask the model whether each changed sentence means the same. That is one short request for each.",
      control: {
        type: "dropdown",
        key: "meaningCheck",
        options: { local: "With a local model", always: "With any model", manual: "Only when I ask" },
      },
    },
    {
      type: "group",
      heading: "What the model may read",
      items: [
        {
          name: "Note context",
          desc: "Also send the text around the passage, as background that the model must not rewrite.",
          control: {
            type: "dropdown",
            key: "noteContext",
            options: { none: "None", section: "Surrounding section", note: "Whole note" },
          },
        },
        {
          name: "Skill files on demand",
          desc: "Let a model that can call tools read the files of a skill that did not fit the budget.",
          control: { type: "toggle", key: "filesOnDemand" },
        },
      ],
    },
    {
      type: "group",
      heading: "Speed",
      items: [
        {
          name: "Warm up the model",
          desc: `Load the model and have it read the skill while you are still choosing. ${LOCAL_ONLY_NOTE}`,
          control: { type: "toggle", key: "warmUp" },
        },
        {
          name: "Prepare the next attempt",
          desc: `After a reroll, or an attempt with findings, write one more while you read. ${LOCAL_ONLY_NOTE}`,
          control: { type: "toggle", key: "prepareNext" },
        },
      ],
    },
  ],
});
