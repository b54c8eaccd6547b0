/** The id of the source whose skills represent installed plugins. Running one offers commands and never rewrites. */
export const PLUGIN_SOURCE_ID = "generated";

export const getPluginSkillName = (pluginId: string): string => `obsidian:${pluginId}`;

export const getPluginSkillsDirectory = (directory: string): string => `${directory}/plugin-skills`;
