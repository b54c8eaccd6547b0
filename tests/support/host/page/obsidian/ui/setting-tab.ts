/**
 * Renders declarative settings. `update()` reuses each row of the open page and rebuilds only its controls, so a
 * focused field loses focus, and whatever `render` added outside `controlEl` stays until it removes it.
 */
import { Platform } from "../platform.ts";
import { enableKeyboardClick, SecretComponent } from "./controls.ts";
import { setIcon } from "./icons.ts";
import { Modal } from "./modal.ts";
import { Setting, SettingGroup } from "./setting.ts";

const resolveValue = (valueOrGetter, fallback) =>
  typeof valueOrGetter === "function" ? valueOrGetter() : (valueOrGetter ?? fallback);
const isGroup = (item) => item.type === "group" || item.type === "list";
const cloneDescription = (text) => text?.cloneNode?.(true) ?? text ?? "";
const getItemId = (item) => item.id ?? item.control?.key ?? item.name;
const listRows = (items) => items.flatMap((item) => (isGroup(item) ? (item.items ?? []) : item));

/** Evaluates every page's `displayValue` and `status`, which the app does only in `update()`. */
const freezePageSummaries = (items) =>
  items.map((item) => ({
    ...item,
    ...(item.items && { items: freezePageSummaries(item.items) }),
    ...(item.type === "page" && { displayValue: resolveValue(item.displayValue), status: resolveValue(item.status) }),
  }));

function addControl(tab, setting, control) {
  const { type, key, defaultValue, validate } = control;
  const isValid = async (value) => {
    const message = await validate?.(value);
    setting.setErrorMessage(message || null);
    return !message;
  };
  const saveValue = async (value) => {
    if (validate && !(await isValid(value))) return;
    await tab.setControlValue(key, value);
    tab.refreshDomState();
  };
  const value = tab.getControlValue(key) ?? defaultValue;
  const bindControl = (component, empty = "") => component.setValue(value ?? empty).onChange(saveValue);
  const bindTextControl = (component) => bindControl(component.setPlaceholder(control.placeholder ?? ""));

  if (type === "toggle") setting.addToggle((toggle) => bindControl(toggle, false));
  else if (type === "dropdown") setting.addDropdown((dropdown) => bindControl(dropdown.addOptions(control.options)));
  else if (type === "slider")
    setting.addSlider((component) => bindControl(component.setLimits(control.min, control.max, control.step)));
  else if (type === "secret") setting.addComponent((el) => bindControl(new SecretComponent(tab.app, el)));
  else if (type === "textarea") setting.addTextArea(bindTextControl);
  else if (type === "number")
    setting.addText((field) => {
      const { min = null, max = null, step = null } = control;
      field.inputEl.setAttrs({ type: "number", min, max, step });
      field.setPlaceholder(control.placeholder ?? "").setValue(value ?? "");
      // A number is committed on blur or Enter, and not on each keystroke.
      field.inputEl.addEventListener("change", () =>
        saveValue(field.getValue() === "" ? (defaultValue ?? 0) : Number(field.getValue())),
      );
    });
  else setting.addText(bindTextControl);
  if (validate) isValid(value);
}

function addActivationHandler(setting, callback) {
  if (!setting.settingEl.hasClass("mod-action")) enableKeyboardClick(setting.settingEl);
  setting.setClass("mod-action");
  setting.settingEl.onclick = (event) => {
    if (!setting.settingEl.hasClass("is-disabled") && !event.target.closest(".extra-setting-button")) callback();
  };
}

export class SettingPage {
  title = "";
  rootEl = createDiv("setting-page");
  titlebarEl = this.rootEl.createDiv("setting-page-titlebar");
  containerEl = this.rootEl.createDiv("setting-page-content");
  hide() {}
}

export class SettingTab {
  containerEl = createDiv("vertical-tab-content");
  settingItems = [];
  /** The ids of the open pages, outermost first. */
  #pagePath = [];
  #cleanups = [];
  #refreshers = [];
  /** The rows of the open page, by group heading and id. */
  #rows = new Map();
  #previousRows = new Map();

  constructor(app) {
    this.app = app;
  }
  getSettingDefinitions() {
    return [];
  }
  update() {
    this.settingItems = freezePageSummaries(this.getSettingDefinitions());
    if (this.containerEl.isConnected) this.#renderPage();
  }
  /** Obsidian's internal step when the tab opens. It shows the definitions of the last `update()`. */
  openTab() {
    this.#navigateTo([]);
  }
  refreshDomState() {
    for (const refresh of this.#refreshers) refresh();
  }
  display() {}
  hide() {}
  /** Obsidian's internal clean-up when the tab closes. Overriding `hide` does not skip it. */
  closeTab() {
    this.#clearPage();
    this.#pagePath = [];
    this.hide();
    this.containerEl.detach();
  }
  #clearPage() {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
    this.#refreshers = [];
    this.containerEl.empty();
  }
  #navigateTo(pagePath) {
    this.#pagePath = pagePath;
    this.#rows = new Map();
    this.#renderPage();
    this.containerEl.scrollTop = 0;
  }
  #renderPage() {
    const { scrollTop } = this.containerEl;
    this.#clearPage();
    [this.#previousRows, this.#rows] = [this.#rows, new Map()];
    if (this.settingItems.length === 0) return this.display();
    let page = { items: this.settingItems };
    for (const [depth, id] of this.#pagePath.entries()) {
      page = listRows(page.items).find((item) => item.type === "page" && getItemId(item) === id);
      if (!page) return this.#navigateTo(this.#pagePath.slice(0, depth));
    }
    const settingPage = page.page?.() ?? new SettingPage();
    this.containerEl.append(settingPage.rootEl);
    if (page.name) {
      const back = settingPage.titlebarEl.createEl("button", { cls: "clickable-icon", attr: { "aria-label": "Back" } });
      setIcon(back, "chevron-left");
      back.addEventListener("click", () => this.#navigateTo(this.#pagePath.slice(0, -1)));
      settingPage.titlebarEl.createDiv({ cls: "setting-page-title", text: settingPage.title || page.name });
    }
    if (page.page) settingPage.display();
    else this.#renderItems(settingPage.containerEl, page.items ?? []);
    this.#cleanups.push(() => settingPage.hide());
    this.refreshDomState();
    this.containerEl.scrollTop = scrollTop;
  }
  #renderItems(el, items) {
    let implicitGroup = null;
    for (const [index, item] of items.entries()) {
      implicitGroup = isGroup(item) ? null : (implicitGroup ?? new SettingGroup(el));
      if (implicitGroup) this.#renderRow(implicitGroup, item, index);
      else this.#renderGroup(new SettingGroup(el), item);
    }
  }
  #renderGroup(group, { heading, cls, search, extraButtons = [], items = [], visible, emptyState, onDelete, addItem }) {
    let filter = "";
    if (heading) group.setHeading(heading);
    if (cls) group.addClass(...cls.split(" "));
    if (search)
      group.addSearch((field) =>
        field.setPlaceholder(search.placeholder ?? "").onChange((input) => {
          filter = input;
          this.refreshDomState();
        }),
      );
    for (const configure of extraButtons) group.addExtraButton(configure);
    for (const [index, item] of items.entries()) {
      const matchesFilter = () => !filter || item.searchable === false || search.match(item, filter);
      const row = this.#renderRow(group, item, index, matchesFilter);
      if (onDelete)
        row.addExtraButton((component) =>
          component
            .setIcon("x")
            .setTooltip("Delete")
            .onClick(() => onDelete(index)),
        );
    }
    if (items.length === 0 && emptyState) new Setting(group.listEl).setDesc(cloneDescription(emptyState));
    if (addItem && Platform.isMobile) this.#renderRow(group, { name: `+ ${addItem.name}`, action: addItem.action });
    else if (addItem)
      group.addExtraButton((component) =>
        component
          .setIcon("plus")
          .setTooltip(addItem.name)
          .onClick(() => addItem.action(component.el)),
      );
    this.#refreshers.push(() => group.groupEl.toggle(resolveValue(visible, true)));
  }
  #getRow(group, item) {
    const key = `${group.header.nameEl.textContent}/${getItemId(item)}`;
    const previous = this.#rows.has(key) ? undefined : this.#previousRows.get(key);
    const setting = previous?.setting.clear() ?? new Setting(group.listEl);
    group.listEl.append(setting.settingEl);
    if (!previous || previous.desc !== item.desc) setting.setDesc(cloneDescription(item.desc));
    this.#rows.set(key, { setting, desc: item.desc });
    return setting;
  }
  #renderRow(group, item, index, matchesFilter = () => true) {
    const setting = this.#getRow(group, item).setName(item.name);
    if (item.type === "page") {
      setting.addDisplayValue((component) =>
        component.setValue(resolveValue(item.displayValue)).setStatus(resolveValue(item.status)),
      );
      setIcon(setting.controlEl.createDiv("setting-item-chevron"), "chevron-right");
      addActivationHandler(setting, () => this.#navigateTo([...this.#pagePath, getItemId(item)]));
    } else if (item.control) addControl(this, setting, item.control);
    else if (item.action) addActivationHandler(setting, () => item.action(setting.settingEl, index));
    else if (item.render) this.#cleanups.push(item.render(setting, group) ?? (() => {}));
    const disabled = item.control?.disabled ?? item.disabled;
    this.#refreshers.push(() => {
      setting.settingEl.toggle(resolveValue(item.visible, true) && matchesFilter());
      if (disabled !== undefined) setting.setDisabled(resolveValue(disabled));
    });
    return setting;
  }
}

export class PluginSettingTab extends SettingTab {
  constructor(app, plugin) {
    super(app);
    Object.assign(this, { plugin, id: plugin.manifest.id, name: plugin.manifest.name });
  }
  getControlValue(key) {
    return this.plugin.settings?.[key];
  }
  setControlValue(key, value) {
    this.plugin.settings[key] = value;
    return this.plugin.saveData(this.plugin.settings);
  }
}

/** `app.setting`. */
export class SettingsModal extends Modal {
  pluginTabs = [];
  activeTab = null;
  lastTabId = "";

  onOpen() {
    this.modalEl.addClass("mod-settings");
  }
  openTabById(id) {
    this.activeTab?.closeTab();
    this.lastTabId = id;
    this.activeTab = this.pluginTabs.find((tab) => tab.id === id) ?? null;
    this.setTitle(this.activeTab?.name ?? id);
    if (this.activeTab) this.contentEl.append(this.activeTab.containerEl);
    this.activeTab?.openTab();
  }
  onClose() {
    this.activeTab?.closeTab();
    this.activeTab = null;
  }
}
