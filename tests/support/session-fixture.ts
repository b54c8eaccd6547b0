import { createNodeEndpoint } from "../../scripts/node-endpoint.ts";
import { NO_REFERENCES } from "../../src/core/generation/create-request.ts";
import { resolveTarget } from "../../src/core/generation/target.ts";
import { selectPassage } from "../../src/core/passage/passage.ts";
import type { Endpoint } from "../../src/core/providers/connection.ts";
import { createRetryOptions } from "../../src/core/runs/attempt-options.ts";
import { createRequestScheduler, type RequestScheduler } from "../../src/core/runs/scheduler.ts";
import { createRunSession, type SessionDependencies, type SessionParameters } from "../../src/core/runs/session.ts";
import { getSelectedAttempt } from "../../src/core/runs/state.ts";

export const PASSAGE_TEXT = " See [[Plan]], it is really good. ";

/** The real scheduler, with a way to wait until every prefetch has been declined or has finished. */
export function createObservedScheduler() {
  const scheduler = createRequestScheduler(globalThis);
  const promises: Promise<unknown>[] = [];
  function observePromise<T>(promise: Promise<T>): Promise<T> {
    promises.push(promise);
    return promise;
  }
  const prefetch: RequestScheduler["prefetch"] = (owner, options, prepare) =>
    observePromise(
      scheduler.prefetch(owner, options, async () => {
        const execute = await prepare();
        return execute && ((context) => observePromise(execute(context)));
      }),
    );
  async function waitForPrefetches(): Promise<void> {
    while (promises.length > 0) await promises.shift();
  }
  return { ...scheduler, prefetch, waitForPrefetches };
}

interface SessionFixtureOptions extends Partial<Omit<SessionDependencies, "scheduler">> {
  readonly scheduler?: ReturnType<typeof createObservedScheduler>;
  readonly endpoint?: Partial<Endpoint>;
  readonly parameters?: Partial<SessionParameters>;
}

/** A session with no presenter, connected to the Ollama API at `baseUrl`. Prefetching is on unless overridden. */
export function createSessionFixture(baseUrl: string, options: SessionFixtureOptions = {}) {
  const { scheduler = createObservedScheduler(), endpoint, parameters, ...dependencies } = options;
  const { passage } = selectPassage(PASSAGE_TEXT, 0, PASSAGE_TEXT.length);
  const session = createRunSession(
    { skill: null, passage, instruction: "shorter", ...parameters },
    {
      scheduler,
      writer: null,
      timers: globalThis,
      resolveReferences: async () => NO_REFERENCES,
      resolveTarget: (_, signal) =>
        resolveTarget({ ...createNodeEndpoint({ kind: "ollama", baseUrl }), ...endpoint }, signal),
      isFilesOnDemandEnabled: () => true,
      isPrefetchEnabled: () => true,
      ...dependencies,
    },
  );
  const getAttempt = () => getSelectedAttempt(session.getState());
  return {
    session,
    scheduler,
    getAttempt,
    runAttempt: (attemptOptions = createRetryOptions(getAttempt())) => session.startAttempt(attemptOptions),
  };
}
