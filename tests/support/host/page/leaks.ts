/** Tracks the timers, and the window and document listeners, that plugin code has created and not released. */

const liveResources = new Map();

/** Whether the calling function was called by main.js, which is evaluated with the source URL "plugin:<id>". */
export const isCalledByPlugin = () => new Error().stack.split("\n")[3]?.includes("plugin:") ?? false;

export const trackResource = (key, description) => void liveResources.set(key, description);
export const releaseResource = (key) => void liveResources.delete(key);
export const listLiveResources = () => [...liveResources.values()];

export function trackTimersAndListeners(win) {
  const keys = new Map();
  const releaseTimer = (id) => {
    releaseResource(keys.get(id));
    keys.delete(id);
  };
  for (const kind of ["Timeout", "Interval"]) {
    const [setTimer, clearTimer] = [win[`set${kind}`].bind(win), win[`clear${kind}`].bind(win)];
    win[`set${kind}`] = (callback, ms, ...args) => {
      if (!isCalledByPlugin()) return setTimer(callback, ms, ...args);
      const id = setTimer(() => {
        if (kind === "Timeout") releaseTimer(id);
        callback(...args);
      }, ms);
      keys.set(id, {});
      trackResource(keys.get(id), `set${kind} of ${ms} ms`);
      return id;
    };
    win[`clear${kind}`] = (id) => {
      releaseTimer(id);
      clearTimer(id);
    };
  }

  for (const target of [win, win.document]) {
    const [addListener, removeListener] = [
      target.addEventListener.bind(target),
      target.removeEventListener.bind(target),
    ];
    let registrations = [];
    const releaseListener = (type, listener) => {
      const isSameListener = (entry) => entry.type === type && entry.listener === listener;
      registrations.filter(isSameListener).forEach(releaseResource);
      registrations = registrations.filter((entry) => !isSameListener(entry));
    };
    target.addEventListener = (type, listener, options) => {
      if (isCalledByPlugin()) {
        registrations.push({ type, listener });
        trackResource(registrations.at(-1), `${type} listener on the ${target === win ? "window" : "document"}`);
        options?.signal?.addEventListener("abort", () => releaseListener(type, listener));
        if (options?.once) addListener(type, () => releaseListener(type, listener), options);
      }
      addListener(type, listener, options);
    };
    target.removeEventListener = (type, listener, options) => {
      releaseListener(type, listener);
      removeListener(type, listener, options);
    };
  }
}
