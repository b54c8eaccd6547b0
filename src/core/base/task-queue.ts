export interface TaskQueue {
  /** Runs `task` after all earlier tasks have settled, and returns its result. A rejection affects no later task. */
  readonly enqueue: <T>(task: () => T | Promise<T>) => Promise<T>;
  /** Resolves when every task enqueued so far has settled. */
  readonly waitUntilIdle: () => Promise<void>;
}

export function createTaskQueue(): TaskQueue {
  let tail = Promise.resolve();
  return {
    enqueue(task) {
      const result = tail.then(task);
      tail = result.then(
        () => undefined,
        () => undefined,
      );
      return result;
    },
    waitUntilIdle: () => tail,
  };
}
