/** Recognises a reply that asks the writer for something, by its punctuation, its blocks and a few imperatives. */
import { parseMarkdown } from "../../markdown/parser.ts";
import { compileCues } from "../../skills/output/cues.ts";

/** A longer reply is a result, whatever it asks. */
const MAX_QUESTION_TURN_CHARS = 3000;
/** A reply of this length can be one question with its introduction and its options. */
const SHORT_REPLY_CHARS = 400;
const MIN_QUESTION_SHARE = 0.4;
const QUOTATION = /"[^"\n]*"|“[^“”\n]*”|«[^«»\n]*»|「[^「」\n]*」/g;
const QUESTION_END = /[？؟]|\?(?![\w=])|(?:ます|です|しょう)か。/;
/** A request for material has no punctuation of its own. "Tell me if…" offers help and requests nothing. */
const REQUEST = compileCues(`
  (?:please|kindly),?_(?:provide|paste|specify|describe|clarify|answer|(?:share|send|give)_(?:me|the|your|a|some))$
  (?:tell_me|let_me_know)$(?!_(?:if|whether)$) paste_(?:the|your)$ i(?:'ll|_will)?_need_(?:to_know|the_following|a_few|some_more|more_(?:info|detail))
  bitte_(?:gib|geben|nenne|teile|sende|schick|füge) (?:gib|nenne|sag|sage|teile|schick|schicke)_mir$ (?:geben|nennen|sagen|teilen)_sie_mir$
  (?:veuillez|merci_de)_(?:me_|m')?(?:fournir|indiquer|préciser|coller|donner|envoyer) (?:dis|dites|donne|donnez|indique|indiquez)-moi$(?!_si$)
  por_favor,?_(?:me_)?(?:proporci|indi[cq]|compart|peg[au]|env[ií]|forne[cç]|inform|cole$) (?:dime|dígame|cuéntame|indícame|me_diga|diga-me|me_conte)$(?!_s[ie]$)
  пришли(?:те)?_(?:мне|текст) пришлите предоставьте уточните расскажите_мне пожалуйста,?_(?:укажи|расскажи|вставь|отправь)
  请(?:您|你)?(?:提供|告诉我|粘贴|告知|发给我) 請(?:您|你)?(?:提供|告訴我|貼上) (?:教えて|貼り付けて|お知らせ|提供して|ご提供|お聞かせ)ください
  (?:알려|제공해|붙여_넣어|말씀해)_주(?:세요|십시오|시면)`);
/** The greeting of a letter, whose requests are to its recipient. */
const SALUTATION = /^(?:[^\n.]{1,40}[,，]|[^\n.]{1,12}(?:様|님께?|[您你]好[：！]))[ \t]*\n/;

/** Whether `reply` mainly asks. Questions in quotations, in code or copied from `passageText` do not count. */
export function isQuestionReply(passageText: string, reply: string): boolean {
  if (reply.length > MAX_QUESTION_TURN_CHARS) return false;
  const { blocks } = parseMarkdown(reply);
  if (blocks.some(({ kind }) => kind === "code" || kind === "front-matter")) return false;
  let [askingChars, totalChars, isInQuestion] = [0, 0, false];
  const canRequest = blocks[0]?.kind === "paragraph" && !SALUTATION.test(reply);
  for (const [index, { content, containers, kind }] of blocks.entries()) {
    const text = reply.slice(content.from, content.to);
    const isQuoted = containers.some((container) => container.kind === "quote") || passageText.includes(text);
    const ownText = isQuoted ? "" : text.replace(QUOTATION, "");
    // A request opens the reply or introduces a list. Anywhere else it is a result's closing offer.
    const isRequest =
      canRequest && (index === 0 || /[:：][*_]*$/.test(text)) && ownText.toLowerCase().search(REQUEST) >= 0;
    // The items below a question are its options.
    isInQuestion = isRequest || QUESTION_END.test(ownText) || (isInQuestion && containers.length > 0);
    if (isInQuestion) askingChars += text.length;
    if (kind !== "heading" || isInQuestion) totalChars += text.length;
  }
  return (
    askingChars > 0 && askingChars >= (reply.length <= SHORT_REPLY_CHARS ? 0.5 : 1) * MIN_QUESTION_SHARE * totalChars
  );
}
