import * as controls from "./controls.ts";
import { setTooltip } from "./icons.ts";

export class Setting {
  components = [];
  errorEl = null;

  constructor(containerEl) {
    this.settingEl = containerEl.createDiv("setting-item");
    this.infoEl = this.settingEl.createDiv("setting-item-info");
    this.nameEl = this.infoEl.createDiv("setting-item-name");
    this.descEl = this.infoEl.createDiv("setting-item-description");
    this.controlEl = this.settingEl.createDiv("setting-item-control");
  }
  setName(name) {
    this.nameEl.setText(name);
    return this;
  }
  setDesc(desc) {
    this.descEl.setText(desc);
    return this;
  }
  setClass(name) {
    this.settingEl.addClass(name);
    return this;
  }
  setTooltip(tooltip) {
    setTooltip(this.nameEl, tooltip);
    return this;
  }
  setHeading() {
    return this.setClass("setting-item-heading");
  }
  setDisabled(disabled) {
    this.settingEl.toggleClass("is-disabled", disabled);
    for (const component of this.components) component.setDisabled?.(disabled);
    return this;
  }
  setErrorMessage(message) {
    if (message) this.errorEl ??= this.settingEl.createDiv("setting-item-error");
    this.errorEl?.setText(message ?? "");
    this.settingEl.toggleClass("is-invalid", Boolean(message));
    return this;
  }
  addComponent(create) {
    this.components.push(create(this.controlEl));
    return this;
  }
  then(callback) {
    callback(this);
    return this;
  }
  clear() {
    this.controlEl.empty();
    this.components = [];
    return this.setErrorMessage(null);
  }
}

const COMPONENT_KINDS = "Button DisplayValue Dropdown ExtraButton ProgressBar Search Slider Text TextArea Toggle".split(
  " ",
);
const components = { ...controls };

for (const kind of COMPONENT_KINDS)
  Setting.prototype[`add${kind}`] = function (configure) {
    this.addComponent((el) => new components[`${kind}Component`](el));
    configure(this.components.at(-1));
    return this;
  };

export class SettingGroup {
  constructor(containerEl) {
    this.groupEl = containerEl.createDiv("setting-group");
    this.header = new Setting(this.groupEl).setHeading();
    this.header.settingEl.hide();
    this.listEl = this.groupEl.createDiv("setting-items");
  }
  #configureHeader(method, argument) {
    this.header[method](argument).settingEl.show();
    return this;
  }
  setHeading(text) {
    return this.#configureHeader("setName", text);
  }
  addSearch(configure) {
    return this.#configureHeader("addSearch", configure);
  }
  addExtraButton(configure) {
    return this.#configureHeader("addExtraButton", configure);
  }
  addClass(...classes) {
    this.groupEl.addClass(...classes);
    return this;
  }
  addSetting(configure) {
    configure(new Setting(this.listEl));
    return this;
  }
}
