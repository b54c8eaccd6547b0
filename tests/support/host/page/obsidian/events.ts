import { isCalledByPlugin, releaseResource, trackResource } from "../leaks.ts";

export class Events {
  #refs = [];
  on(name, callback, ctx) {
    const ref = { events: this, name, callback, ctx };
    if (isCalledByPlugin()) trackResource(ref, `handler of "${name}"`);
    this.#refs.push(ref);
    return ref;
  }
  off(name, callback) {
    for (const ref of this.#refs) if (ref.name === name && ref.callback === callback) this.offref(ref);
  }
  offref(ref) {
    releaseResource(ref);
    this.#refs = this.#refs.filter((other) => other !== ref);
  }
  trigger(name, ...data) {
    for (const ref of this.#refs.filter((other) => other.name === name)) this.tryTrigger(ref, data);
  }
  tryTrigger(ref, data) {
    try {
      ref.callback.apply(ref.ctx, data);
    } catch (error) {
      reportError(error);
    }
  }
}

export class Component {
  _loaded = false;
  #children = [];
  #cleanups = [];
  load() {
    if (this._loaded) return undefined;
    this._loaded = true;
    const loading = this.onload();
    for (const child of this.#children) child.load();
    return loading;
  }
  onload() {}
  unload() {
    if (!this._loaded) return;
    this._loaded = false;
    for (const child of this.#children.splice(0).reverse()) child.unload();
    for (const cleanup of this.#cleanups.splice(0).reverse()) cleanup();
    this.onunload();
  }
  onunload() {}
  addChild(child) {
    this.#children.push(child);
    if (this._loaded) child.load();
    return child;
  }
  removeChild(child) {
    this.#children = this.#children.filter((other) => other !== child);
    child.unload();
    return child;
  }
  register(cleanup) {
    this.#cleanups.push(cleanup);
  }
  registerEvent(ref) {
    this.register(() => ref.events.offref(ref));
  }
  registerDomEvent(target, type, listener, options) {
    target.addEventListener(type, listener, options);
    this.register(() => target.removeEventListener(type, listener, options));
  }
  registerInterval(id) {
    this.register(() => window.clearInterval(id));
    return id;
  }
}

export function debounce(callback, timeout = 0, resetTimer = false) {
  const isOwnedByPlugin = isCalledByPlugin();
  let timer = null;
  let latestArgs;
  const debouncer = (...args) => {
    latestArgs = args;
    if (resetTimer) debouncer.cancel();
    timer ??= window.setTimeout(debouncer.run, timeout);
    if (isOwnedByPlugin) trackResource(debouncer, `debounced call in ${timeout} ms`);
    return debouncer;
  };
  debouncer.cancel = () => {
    window.clearTimeout(timer);
    timer = null;
    releaseResource(debouncer);
    return debouncer;
  };
  debouncer.run = () => {
    if (timer === null) return undefined;
    debouncer.cancel();
    return callback(...latestArgs);
  };
  return debouncer;
}
