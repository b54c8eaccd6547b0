import type { ReplySink } from "./clients/client.ts";
import type { ChatProgress, ReplyPhase } from "./types.ts";

/** Above any tokenizer's average, so only a server that ignores the output limit exceeds it. */
const MAX_CHARS_PER_TOKEN = 32;

export interface StreamBuffer extends ReplySink {
  /** Returns the received content. `onProgress` is not called afterwards. */
  close(): { text: string; reasoning: string };
}

/** Accumulates one reply and reports each delta. Calls `onOverflow` if the reply is far longer than `outputLimit` allows. */
export function createStreamBuffer(
  outputLimit: number,
  onProgress: (progress: ChatProgress) => void,
  onOverflow: () => void,
): StreamBuffer {
  let content = { text: "", reasoning: "" };
  let currentPhase: ReplyPhase | null = null;
  let isOpen = true;

  const setPhase = (next: ReplyPhase) => {
    // The poll that reports the end of loading can finish after the first token.
    const isLate = next === "reading" && (currentPhase === "thinking" || currentPhase === "writing");
    if (isOpen && next !== currentPhase && !isLate) onProgress({ type: "phase", phase: (currentPhase = next) });
  };
  const createAppender = (type: "text" | "reasoning") => (delta: string | null | undefined) => {
    if (!isOpen || !delta) return;
    content[type] += delta;
    setPhase(type === "text" ? "writing" : "thinking");
    onProgress({ type, delta });
    if (content[type].length > Math.max(outputLimit, 1024) * MAX_CHARS_PER_TOKEN) onOverflow();
  };

  return {
    setPhase,
    appendText: createAppender("text"),
    appendReasoning: createAppender("reasoning"),
    restart(problem) {
      if (!isOpen) return;
      content = { text: "", reasoning: "" };
      currentPhase = null;
      onProgress({ type: "retry", seconds: 0, problem });
      setPhase("reading");
    },
    close() {
      isOpen = false;
      return content;
    },
  };
}
