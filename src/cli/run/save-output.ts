/** `--out`, and the flags that do not apply to an output kind. */
import { createFailure, createSuccess, getErrorMessage, type Result } from "../../core/base/problem.ts";
import { findActiveTokens } from "../../core/generation/outputs/active-content.ts";
import { parseDocumentFile } from "../../core/generation/outputs/document/file.ts";
import type { OutputKind } from "../../core/generation/request.ts";
import type { Review } from "../../core/runs/review.ts";
import type { NodeHost } from "../../hosts/node/host.ts";
import type { CliArguments } from "../arguments.ts";
import { isDirectory } from "../vault.ts";

const createSaveFailure = (path: string, reason: string) =>
  createFailure("not-written", `${path} was not written: ${reason}`, path);

/** Fails before any request is sent, if a flag cannot apply to `kind` or the file of `--out` cannot be created. */
export async function checkOutputFlags(
  node: NodeHost,
  { values }: CliArguments,
  kind: OutputKind,
): Promise<Result<null>> {
  const isSeparate = kind === "feedback" || kind === "document";
  const subject = `The skill's output is "${kind}"`;
  if (values.write && isSeparate) {
    const advice = "Save it with --out FILE, or add --output rewrite.";
    return createFailure("not-written", `${subject}, which --write never puts in place of a file. ${advice}`);
  }
  if (values.parts && kind !== "rewrite")
    return createFailure(
      "usage",
      `${subject}, and --parts applies only to a rewrite. Remove it, or add --output rewrite.`,
    );
  if (values.out === undefined) return createSuccess(null);
  if (!isSeparate)
    return createFailure(
      "usage",
      `${subject}, and --out saves only feedback or a document. Use --write, or add --output document.`,
    );
  if (await node.fs.lstat(values.out).catch(() => null)) return createSaveFailure(values.out, "it already exists.");
  const directory = node.path.dirname(values.out);
  return (await isDirectory(node, directory))
    ? createSuccess(null)
    : createSaveFailure(values.out, `"${directory}" is not a directory.`);
}

/** A `.md` file gets the whole text. Any other gets a canvas or a base without its fence. */
function getFileContent(path: string, extension: string, text: string): Result<string> {
  if (extension === "md") return createSuccess(`${text}\n`);
  const file = parseDocumentFile(text);
  if ((extension === "canvas" || extension === "base") && file.extension !== extension)
    return createSaveFailure(path, `the reply is not one ${extension}.`);
  return file.problem ? createSaveFailure(path, file.problem.message) : createSuccess(file.content);
}

/** Creates the file at `path` with the result of `review`. Like `--write`, it refuses a result that has a finding. */
export async function saveOutput(node: NodeHost, path: string, review: Review): Promise<Result<null>> {
  const text = review.getResult();
  if (review.getFindings().length > 0 || findActiveTokens(text).length > 0)
    return createSaveFailure(path, "the reply has active content, which can run or load when the note is shown.");
  const content = getFileContent(path, node.path.extname(path).slice(1).toLowerCase(), text);
  if (!content.ok) return content;
  return node.fs.writeFile(path, content.value, { flag: "wx", flush: true }).then(
    () => createSuccess(null),
    (cause) => createSaveFailure(path, `${getErrorMessage(cause)}.`),
  );
}
