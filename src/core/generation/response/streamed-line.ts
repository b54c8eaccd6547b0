/**
 * Removes complete and partially received result or reasoning tags from a streamed line. For display only: the text
 * that is written is parsed from the complete reply.
 */
export const removeDelimiterTags = (line: string): string =>
  line.replace(/<\/?(?:result|think)[\w-]*>|<\/?[a-z]*$/g, "");
