/** The helpers that the app adds to the globals of each of its windows. */

const parseClassNames = (classes) => [classes].flat().flatMap((className) => className.split(" ").filter(Boolean));

function configureElement(el, options, callback, parent) {
  const {
    cls,
    text,
    attr,
    prepend,
    parent: parentOption,
    ...rest
  } = typeof options === "string" ? { cls: options } : options;
  if (cls) el.classList.add(...parseClassNames(cls));
  if (text) el.setText(text);
  if (attr) el.setAttrs(attr);
  for (const key of ["title", "type", "value", "placeholder", "href"]) if (rest[key] !== undefined) el[key] = rest[key];
  callback?.(el);
  (parent ?? parentOption)?.[prepend ? "prepend" : "append"](el);
  return el;
}

const createElementFactories = (win) => {
  const toParentNode = (self) => (self?.nodeType ? self : undefined);
  const createEl = (parent, tag, options = {}, callback = undefined) =>
    configureElement(win.document.createElement(tag), options, callback, toParentNode(parent));
  return {
    createEl(...args) {
      return createEl(this, ...args);
    },
    createDiv(...args) {
      return createEl(this, "div", ...args);
    },
    createSpan(...args) {
      return createEl(this, "span", ...args);
    },
    createSvg(tag, options = {}, callback = undefined) {
      return configureElement(
        win.document.createElementNS("http://www.w3.org/2000/svg", tag),
        options,
        callback,
        toParentNode(this),
      );
    },
  };
};

const nodeHelpers = {
  detach() {
    this.parentNode?.removeChild(this);
  },
  empty() {
    this.replaceChildren();
  },
  appendText(text) {
    this.append(text);
  },
  setChildrenInPlace(children) {
    this.replaceChildren(...children);
  },
  insertAfter(inserted, child) {
    return this.insertBefore(inserted, child ? child.nextSibling : this.firstChild);
  },
  indexOf(child) {
    return [...this.childNodes].indexOf(child);
  },
  instanceOf(type) {
    return this instanceof type || this instanceof this.win[type.name] || this instanceof window[type.name];
  },
  get doc() {
    return this.ownerDocument ?? this;
  },
  get win() {
    return this.doc.defaultView ?? window;
  },
  find(selector) {
    return this.querySelector(selector);
  },
  findAll(selector) {
    return [...this.querySelectorAll(selector)];
  },
};

const elementHelpers = {
  getText() {
    return this.textContent;
  },
  setText(text) {
    if (text?.nodeType) this.replaceChildren(text);
    else this.textContent = text;
  },
  addClass(...classes) {
    this.classList.add(...classes);
  },
  addClasses(classes) {
    this.classList.add(...classes);
  },
  removeClass(...classes) {
    this.classList.remove(...classes);
  },
  removeClasses(classes) {
    this.classList.remove(...classes);
  },
  toggleClass(classes, on) {
    for (const className of [classes].flat()) this.classList.toggle(className, Boolean(on));
  },
  hasClass(name) {
    return this.classList.contains(name);
  },
  setAttr(name, value) {
    if (value === null) this.removeAttribute(name);
    else this.setAttribute(name, String(value));
  },
  setAttrs(attributes) {
    for (const [name, value] of Object.entries(attributes)) this.setAttr(name, value);
  },
  getAttr(name) {
    return this.getAttribute(name);
  },
  matchParent(selector) {
    return this.closest(selector);
  },
  isActiveElement() {
    return this.doc.activeElement === this;
  },
  show() {
    this.toggle(true);
  },
  hide() {
    this.toggle(false);
  },
  toggle(visible) {
    this.style.display = visible ? "" : "none";
  },
  toggleVisibility(visible) {
    this.style.visibility = visible ? "" : "hidden";
  },
  isShown() {
    return this.offsetParent !== null;
  },
  setCssStyles(styles) {
    Object.assign(this.style, styles);
  },
  setCssProps(properties) {
    for (const [name, value] of Object.entries(properties)) this.style.setProperty(name, value);
  },
  on(type, selector, listener, options) {
    const delegate = (event) => {
      const target = event.target.closest?.(selector);
      if (target && this.contains(target)) listener.call(this, event, target);
    };
    this.addEventListener(type, delegate, options);
  },
  onClickEvent(listener, options) {
    for (const type of ["click", "auxclick"]) this.addEventListener(type, listener, options);
  },
  trigger(type) {
    this.dispatchEvent(new Event(type, { bubbles: true }));
  },
};

const uiEventHelpers = {
  get targetNode() {
    return this.target?.nodeType ? this.target : null;
  },
  get win() {
    return this.view ?? window;
  },
  get doc() {
    return this.win.document;
  },
  instanceOf: nodeHelpers.instanceOf,
};

const defineMembers = (target, members) => Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));

export function installDomHelpers(win) {
  defineMembers(win.Node.prototype, nodeHelpers);
  defineMembers(win.Node.prototype, createElementFactories(win));
  defineMembers(win.Element.prototype, elementHelpers);
  defineMembers(win.UIEvent.prototype, uiEventHelpers);
  Object.assign(win, createElementFactories(win), {
    createFragment(callback) {
      const fragment = win.document.createDocumentFragment();
      callback?.(fragment);
      return fragment;
    },
    sleep: (ms) => new Promise((resolve) => win.setTimeout(resolve, ms)),
    nextFrame: () => new Promise((resolve) => win.requestAnimationFrame(() => resolve())),
  });
}
