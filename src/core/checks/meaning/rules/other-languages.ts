/** Negators of languages other than English. French "ne" is left out, since a proofreader adds it to "pas". */
export const OTHER_NEGATORS = `nicht kein keine keinen keinem keiner nie niemals pas jamais no nunca jamás não non mai niet geen nooit
  inte aldrig ikke не нет никогда ні 不 没 没有 未 不要 안 لا لم لن नहीं değil`;
