import type { Check } from "../../checks/check.ts";
import { describeActiveContent, isClosingTag } from "../../checks/syntax/syntax.ts";
import { findNearbyChanges } from "../../diff/edited-text.ts";
import { scanSyntax, type SyntaxToken } from "../../markdown/syntax.ts";

export const findActiveTokens = (text: string): SyntaxToken[] =>
  scanSyntax(text).tokens.filter(({ activeContent }) => activeContent !== undefined);

/**
 * Reports what can run or load in the accepted segments of a reply. `listNestedTexts` returns the Markdown that a
 * segment holds in JSON or YAML strings, which Obsidian renders once it is decoded.
 */
export const createActiveContentCheck = (listNestedTexts: (segment: string) => readonly string[]): Check => ({
  run({ edited, syntax }) {
    // The whole result is scanned, because an image's URL may be defined in another segment.
    const direct = syntax.result.tokens
      .filter(({ activeContent }) => activeContent !== undefined)
      .map((token) => {
        const segments = findNearbyChanges(edited, "result", { from: token.from + 1, to: token.to - 1 });
        return { text: edited.result, token, changes: segments.map(({ index }) => index) };
      });
    const nested = edited.appliedChanges.flatMap(({ index, result }) =>
      listNestedTexts(edited.result.slice(result.from, result.to)).flatMap((text) =>
        findActiveTokens(text).map((token) => ({ text, token, changes: [index] })),
      ),
    );
    const findings = [...direct, ...nested]
      .filter(({ token }) => !isClosingTag(token))
      .map(({ text, token, changes }) => ({
        code: "active-content",
        message: describeActiveContent(text, token),
        changes,
      }));
    return [...new Map(findings.map((finding) => [`${finding.changes.join()} ${finding.message}`, finding])).values()];
  },
});
