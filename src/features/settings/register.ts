import {
  PluginSettingTab,
  type Plugin,
  type SettingControlBase,
  type SettingDefinitionItem,
  type SettingDefinitionRender,
} from "obsidian";
import { createError } from "../../core/base/problem.ts";
import type { Connection } from "../../core/providers/connection.ts";
import { CONNECTION_PRESETS } from "../../core/providers/descriptors/registry.ts";
import { addConnection, removeConnection, setDefaultConnection } from "../../core/settings/connections.ts";
import { settingsSchema, type Settings } from "../../core/settings/schema.ts";
import type { SettingsStore } from "../../core/settings/store.ts";
import { notifyProblems } from "../components/notices.ts";
import { createControllerFactory, type ConnectionController } from "./connection-controller.ts";
import { trackValueBeforeEdit } from "./field-values.ts";
import { confirmRemoval, createRootPage } from "./root-page.ts";

type SettingsPageFactory = (refresh: () => void) => SettingDefinitionItem[];

const toRecord = (value: unknown) => (value ?? {}) as Readonly<Record<string, unknown>>;

const setValueAtPath = (target: unknown, [key, ...rest]: readonly string[], value: unknown): unknown =>
  key === undefined ? value : { ...toRecord(target), [key]: setValueAtPath(toRecord(target)[key], rest, value) };

const TEXT_FIELD = "input:not([type=checkbox]), textarea";
const FOCUSABLE_CONTROL = "input, textarea, select, button, [tabindex]";

/** Obsidian reuses a row and empties only its `controlEl`, so the cleanup removes what `render` added elsewhere. */
const addRowCleanup =
  (render: SettingDefinitionRender["render"]): SettingDefinitionRender["render"] =>
  (setting, group) => {
    const description = Array.from(setting.descEl.childNodes);
    const cleanup = render(setting, group);
    return () => {
      cleanup?.();
      setting.descEl.replaceChildren(...description);
      setting.setErrorMessage(null);
    };
  };

class SettingsTab extends PluginSettingTab {
  override icon = "wand-sparkles";
  private readonly createController: (connection: Connection) => ConnectionController;
  /** True while the store notifies of this tab's own change, whose control must not be rebuilt mid-event. */
  private isSaving = false;
  /** Set while a render waits for the user to leave a field. Aborting it removes its listeners. */
  private deferredUpdate: AbortController | null = null;
  private readonly store: SettingsStore;
  private readonly createPages: SettingsPageFactory;

  constructor(plugin: Plugin, store: SettingsStore, createPages: SettingsPageFactory) {
    super(plugin.app, plugin);
    this.store = store;
    this.createPages = createPages;
    this.createController = createControllerFactory(plugin, store, (change) => void this.save(change));
    plugin.register(store.subscribe(() => this.requestUpdate()));
    plugin.register(() => this.cancelDeferredUpdate());
  }

  /** Obsidian evaluates a page's name, summary and status only here. It rebuilds the controls, so the focus is restored. */
  override update(): void {
    this.cancelDeferredUpdate();
    const { doc } = this.containerEl;
    const row = doc.activeElement?.closest(".setting-item");
    super.update();
    if (row?.isConnected && !row.contains(doc.activeElement))
      row.querySelector<HTMLElement>(FOCUSABLE_CONTROL)?.focus();
  }

  override hide(): void {
    super.hide();
    if (this.deferredUpdate) this.update();
  }

  override getSettingDefinitions(): SettingDefinitionItem[] {
    const settings = this.store.get();
    const overview = {
      problem: this.store.getProblem(),
      controllers: settings.connections.map(this.createController),
      defaultId: settings.connection,
      presets: CONNECTION_PRESETS,
      setDefault: (id: string) => void this.store.update((current) => setDefaultConnection(current, id)),
      add: (preset: Connection) => void this.store.update((current) => addConnection(current, preset)),
      remove: (connection: Connection) => this.remove(connection),
    };
    const featurePages = this.createPages(() => this.requestUpdate());
    return createRootPage(this.app, overview, featurePages).map((item) => this.adaptItem(item));
  }

  /** A control's key is a dotted path into the settings. */
  override getControlValue(key: string): unknown {
    return key.split(".").reduce<unknown>((value, part) => toRecord(value)[part], this.store.get());
  }

  override async setControlValue(key: string, value: unknown): Promise<void> {
    // Saving a value that fails the schema would make the whole file invalid at the next load.
    const changed = settingsSchema.safeParse(setValueAtPath(this.store.get(), key.split("."), value ?? undefined));
    if (changed.success) await this.save(() => changed.data);
    else notifyProblems([createError("bad-setting", `"${key}" cannot be ${String(value)}, so it is unchanged.`)]);
  }

  private save(change: (settings: Settings) => Settings): Promise<void> {
    this.isSaving = true;
    try {
      return this.store.update(change);
    } finally {
      this.isSaving = false;
    }
  }

  private getFocusedField(selector = TEXT_FIELD): Element | null {
    return this.containerEl.doc.activeElement?.closest(`.setting-item :is(${selector})`) ?? null;
  }

  /** Renders now or, if that would interrupt an edit, after the click or key that moves the focus out of the fields. */
  private requestUpdate(): void {
    const { doc, win } = this.containerEl;
    if (!this.isSaving && !(doc.hasFocus() && this.getFocusedField())) return this.update();
    if (this.deferredUpdate) return;
    const { signal } = (this.deferredUpdate = new AbortController());
    const updateIfIdle = () => {
      if (!signal.aborted && !this.getFocusedField(`${TEXT_FIELD}, select`)) this.update();
    };
    for (const type of ["click", "keyup"]) doc.addEventListener(type, () => win.setTimeout(updateIfIdle), { signal });
  }

  private cancelDeferredUpdate(): void {
    this.deferredUpdate?.abort();
    this.deferredUpdate = null;
  }

  /** Applies `addRowCleanup` and `createRestoringValidator` to every row at or below `item`, whichever feature defined it. */
  private adaptItem<T extends SettingDefinitionItem>(item: T): T {
    if ("items" in item) return { ...item, items: item.items?.map((child) => this.adaptItem(child)) };
    if ("render" in item && item.render) return { ...item, render: addRowCleanup(item.render) };
    const control = "control" in item ? item.control : undefined;
    if (control?.type !== "text" && control?.type !== "folder") return item;
    return { ...item, control: { ...control, validate: this.createRestoringValidator(control) } };
  }

  private createRestoringValidator({
    key,
    validate,
  }: SettingControlBase<string>): SettingControlBase<string>["validate"] {
    const getValueBeforeEdit = trackValueBeforeEdit(() => this.getControlValue(key));
    return async (value) => {
      const field = this.getFocusedField();
      const valueBeforeEdit = field ? getValueBeforeEdit(field) : this.getControlValue(key);
      const message = await validate?.(value);
      if (message && valueBeforeEdit !== this.getControlValue(key)) await this.setControlValue(key, valueBeforeEdit);
      return message;
    };
  }

  private remove({ id, name }: Connection): void {
    const remaining = removeConnection(this.store.get(), id);
    const fallbackName =
      remaining.connections.find((each) => each.id === remaining.connection)?.name ?? "the default connection";
    const consequence = `Skills that use it will send their text to ${fallbackName} and its model. A key stays in Obsidian's keychain.`;
    confirmRemoval(
      this.app,
      name,
      consequence,
      () => void this.store.update((current) => removeConnection(current, id)),
    );
  }
}

/** `createPages` returns the other features' sub-pages. A page calls `refresh` to render the tab again. */
export function registerSettings(plugin: Plugin, store: SettingsStore, createPages: SettingsPageFactory): void {
  plugin.addSettingTab(new SettingsTab(plugin, store, createPages));
}
