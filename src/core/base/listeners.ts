export interface ListenerSet {
  /** Registers `listener`, and returns the function that removes it. */
  readonly subscribe: (listener: () => void) => () => void;
  /** Calls the listeners that are registered when the call starts and at their turn, in the order of registration. */
  readonly notify: () => void;
  readonly isEmpty: () => boolean;
}

export function createListenerSet(): ListenerSet {
  const listeners = new Set<() => void>();
  return {
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    notify() {
      for (const listener of [...listeners]) if (listeners.has(listener)) listener();
    },
    isEmpty: () => listeners.size === 0,
  };
}
