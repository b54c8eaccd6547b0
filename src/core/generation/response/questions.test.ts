import { isQuestionReply } from "./questions.ts";

test.each([
  "Please provide the text you would like me to edit.",
  "Tell me: 1. the audience 2. the length",
  "Happy to help.\n\nBefore I start, I need a few details:\n\n1. The audience\n2. The length",
  "Bitte nenne mir den Empfänger und den Anlass.",
  "Veuillez me fournir le texte à corriger.",
  "Por favor, proporcione el nombre y la fecha. Después escribiré la invitación.",
  "Por favor, forneça o texto.",
  "Пришлите текст, который нужно сократить.",
  "请提供需要润色的段落。",
  "対象の読者を教えてください。",
  "글의 독자를 알려 주세요.",
])("a request without a question mark is a question turn: %j", (reply) => {
  expect(isQuestionReply("", reply)).toBe(true);
});

test.each([
  "Dear Sam,\n\nPlease provide the following:\n\n- The invoice\n- The receipt",
  "Hi Sam,\nPlease send me the invoice.",
  "# Checklist\n\nPlease provide the following:\n\n- A passport\n- A photo",
  "To Ana, who bakes for us all.\n\nPlease provide more details for a longer toast.",
  "To Ana, who bakes for us all. Tell me if it is too short.",
  '"Tell me the truth," she said.',
  "",
])("a result that contains a request is no question turn: %j", (reply) => {
  expect(isQuestionReply("", reply)).toBe(false);
});

test("a request that is copied from the passage is no question turn", () => {
  expect(isQuestionReply("Intro.\n\nPlease provide your name.", "Please provide your name.")).toBe(false);
});
