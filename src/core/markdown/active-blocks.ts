/** The code blocks that Obsidian or a common plugin executes, or that make it fetch a resource. */
import { parseYamlMap } from "./yaml.ts";

const SCRIPT_LANGUAGE =
  /^(?:dataview(?:js)?|datacore\w*|js-engine\S*|run-\S+|meta-bind\S*|button|templater|customjs)$/i;

/** Returns `source` as JSON, in which no YAML escape can hide a name. Invalid YAML is returned unchanged. */
function decodeYaml(source: string): string {
  try {
    return JSON.stringify(parseYamlMap(source));
  } catch {
    return source;
  }
}

/** Returns a description if the code block with `info` and `source` is active content. */
export function describeActiveBlock(info: string, source: string): string | undefined {
  const language = info.split(" ")[0]?.toLowerCase() ?? "";
  if (SCRIPT_LANGUAGE.test(language)) return `${info} block`;
  // A formula can build a URL from the properties of every note, so its argument is not inspected.
  if (language === "base" && /\b(?:image|html)(?:\s|\\.)*\(|\bimage"?:\s*"?formula\b/.test(decodeYaml(source)))
    return "image or HTML formula";
  if (language === "mermaid" && /\b(?:src|img)\s*[:=]|\burl\(/i.test(source)) return "image in a diagram";
  if (language === "tasks" && /\bby\s+function\b/i.test(source)) return "script in a Tasks query";
  return undefined;
}
