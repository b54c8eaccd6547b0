/** The tab's root page: the default connection, then the links to all sub-pages. */
import { ConfirmationModal, Menu, type App, type SettingDefinitionItem, type SettingGroupItem } from "obsidian";
import { formatProblem, type Problem } from "../../core/base/problem.ts";
import type { Connection } from "../../core/providers/connection.ts";
import type { ConnectionController } from "./connection-controller.ts";
import { createConnectionPage } from "./connection-page.ts";
import { createConnectionRows, isMisconfigured } from "./connection-rows.ts";
import { createDownloadPages } from "./download-page.ts";
import { createRewritingPage } from "./rewriting-page.ts";

interface ConnectionsOverview {
  readonly problem: Problem | null;
  readonly controllers: readonly ConnectionController[];
  readonly defaultId: string;
  readonly presets: readonly Connection[];
  setDefault(id: string): void;
  add(preset: Connection): void;
  remove(connection: Connection): void;
}

function createDefaultConnectionRow(overview: ConnectionsOverview, hasDefault: boolean): SettingGroupItem {
  const connections = overview.controllers.map((controller) => controller.getConnection());
  const unused = overview.presets.filter((preset) => !connections.some(({ id }) => id === preset.id));
  return {
    name: "Connection",
    desc: "Where your text goes, unless a skill has a connection of its own.",
    aliases: ["provider", ...overview.presets.map(({ name }) => name)],
    render(setting) {
      setting.addDropdown((dropdown) => {
        if (!hasDefault) dropdown.addOption(overview.defaultId, "Choose one");
        for (const { id, name } of connections) dropdown.addOption(id, name);
        for (const { id, name } of unused) dropdown.addOption(id, `Add ${name}`);
        dropdown.setValue(overview.defaultId).onChange((id) => overview.setDefault(id));
        dropdown.selectEl.setAttr("aria-label", "Connection");
      });
    },
  };
}

function createDefaultConnectionFields(app: App, controller: ConnectionController): SettingGroupItem[] {
  const showKey = controller.provider.vendor !== null || controller.getConnection().secretName !== "";
  return [...createConnectionRows(app, controller, { showKey }), ...createDownloadPages(controller)];
}

function createConnectionsPage(app: App, overview: ConnectionsOverview): SettingDefinitionItem {
  const { controllers, presets, defaultId } = overview;
  const showPresetMenu = (el: HTMLElement) => {
    const menu = new Menu();
    for (const preset of presets)
      menu.addItem((item) => item.setTitle(preset.name).onClick(() => overview.add(preset)));
    const { left, bottom } = el.getBoundingClientRect();
    menu.showAtPosition({ x: left, y: bottom }, el.doc);
  };
  const remove = (index: number) => {
    const controller = controllers[index];
    if (controller) overview.remove(controller.getConnection());
  };
  return {
    type: "page",
    name: "Connections",
    desc: "Several servers side by side, each with its temperature, limits and streaming.",
    displayValue: String(controllers.length),
    status: () => (controllers.some(isMisconfigured) ? "warning" : null),
    items: [
      {
        type: "list",
        heading: "Your connections",
        addItem: { name: "Add a connection", action: showPresetMenu },
        onDelete: controllers.length > 1 ? remove : undefined,
        items: controllers.map((controller) =>
          createConnectionPage(app, controller, controller.getConnection().id === defaultId),
        ),
      },
    ],
  };
}

const createProblemGroup = (problem: Problem): SettingDefinitionItem => ({
  type: "group",
  cls: "skill-runner-settings-problem",
  items: [{ name: "Changes are not being saved", desc: formatProblem(problem), searchable: false }],
});

export function createRootPage(
  app: App,
  overview: ConnectionsOverview,
  featurePages: SettingDefinitionItem[],
): SettingDefinitionItem[] {
  const defaultController = overview.controllers.find(
    (controller) => controller.getConnection().id === overview.defaultId,
  );
  return [
    ...(overview.problem ? [createProblemGroup(overview.problem)] : []),
    {
      type: "group",
      items: [
        createDefaultConnectionRow(overview, defaultController !== undefined),
        ...(defaultController ? createDefaultConnectionFields(app, defaultController) : []),
      ],
    },
    createConnectionsPage(app, overview),
    createRewritingPage(),
    ...featurePages,
  ];
}

export function confirmRemoval(app: App, name: string, consequence: string, remove: () => void): void {
  new ConfirmationModal(app)
    .setTitle(`Remove ${name}?`)
    .setContent(consequence)
    .addButton((button) => button.setButtonText("Remove").setDestructive().onClick(remove))
    .addCancelButton()
    .open();
}
