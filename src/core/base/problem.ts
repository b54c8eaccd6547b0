/** What went wrong, as a value. Bad input and failed requests become Problems; only bugs throw. */
export interface Problem {
  readonly severity: "error" | "warning" | "info";
  /** Stable and kebab-case: scripts match on it. */
  readonly code: string;
  readonly path?: string;
  /** A whole sentence that names the cause and, where there is one, the next step. */
  readonly message: string;
}

export type Result<T> = { readonly ok: true; readonly value: T } | Failure;

export interface Failure {
  readonly ok: false;
  readonly problem: Problem;
}

const createProblemFactory =
  (severity: Problem["severity"]) =>
  (code: string, message: string, path?: string): Problem =>
    path === undefined ? { severity, code, message } : { severity, code, path, message };

export const createError = createProblemFactory("error");
export const createWarning = createProblemFactory("warning");
export const createInfo = createProblemFactory("info");

export const createSuccess = <T>(value: T): Result<T> => ({ ok: true, value });

export const createFailure = (code: string, message: string, path?: string): Failure => ({
  ok: false,
  problem: createError(code, message, path),
});

export const getErrorMessage = (error: unknown): string =>
  typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);

/** The `code` of a system error, such as "ENOENT". */
export const getErrorCode = (error: unknown): unknown =>
  typeof error === "object" && error !== null && "code" in error ? error.code : null;

/** The message, led by the path unless it already names it. */
export const formatProblem = ({ path, message }: Problem): string =>
  path && !message.includes(path) ? `${path}: ${message}` : message;
