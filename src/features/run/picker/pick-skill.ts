import type { App } from "obsidian";
import { createError, formatProblem } from "../../../core/base/problem.ts";
import { isDivisible } from "../../../core/generation/blocks/groups.ts";
import { createSharedRequest } from "../../../core/generation/blocks/plan-groups.ts";
import { createRunRequest } from "../../../core/generation/create-request.ts";
import { planChatRequest } from "../../../core/generation/generate.ts";
import { loadSources } from "../../../core/generation/sources/load-sources.ts";
import { listDefaultLinks } from "../../../core/generation/sources/source-links.ts";
import { describeDestination } from "../../../core/generation/target.ts";
import type { RequestScheduler } from "../../../core/runs/scheduler.ts";
import type { SettingsStore } from "../../../core/settings/store.ts";
import { listMenuSkills, type SkillListing } from "../../../core/skills/catalog.ts";
import { getOutputKind, worksByBlock } from "../../../core/skills/settings.ts";
import type { Skill } from "../../../core/skills/skill.ts";
import type { CapturedPassage } from "../../../hosts/obsidian/editor/capture.ts";
import { loadRecentSkills } from "../../../hosts/obsidian/recent-skills.ts";
import type { SkillCatalog } from "../../../hosts/obsidian/skill-catalog.ts";
import { notifyProblems } from "../../components/notices.ts";
import { createSourceField } from "../../components/sources/source-field.ts";
import { CompactPrompt } from "../inline/compact-prompt.ts";
import { formatDestination } from "../preview/labels.ts";
import { createSkillSetup } from "../skill-setup.ts";
import { bindSourceOptions } from "../source-options.ts";
import { createScopeSwitch } from "./passage-scope.ts";
import { classifySkills, orderSkills, type OfferedSkill } from "./skill-order.ts";
import { SkillPicker, type SkillChoice, type SkillPickerEvents } from "./skill-picker.ts";
import { searchSkills } from "./skill-search.ts";

/** Long enough that moving through the list with the arrow keys reads no skill's files. */
const HIGHLIGHT_DEBOUNCE_MS = 120;

const hasSameRows = (a: readonly OfferedSkill[], b: readonly OfferedSkill[]) =>
  a.length === b.length &&
  a.every(({ skill, outputKind, isFolded }, index) => {
    const other = b[index];
    const hasSameText = skill.name === other?.skill.name && skill.description === other.skill.description;
    return hasSameText && outputKind === other.outputKind && isFolded === other.isFolded;
  });

export const createMissingSkillProblem = (name: string) =>
  createError("no-skill", `There is no longer a skill called “${name}”.`);

function summarizeListingProblems({ problems }: SkillListing): string {
  const [first, ...others] = problems.filter((problem) => problem.severity !== "info");
  if (!first) return "";
  return formatProblem(first) + (others.length > 0 ? ` The Skills view lists ${others.length} more.` : "");
}

interface SkillPickerOptions {
  readonly app: App;
  readonly store: SettingsStore;
  readonly capture: CapturedPassage;
  readonly catalog: SkillCatalog;
  readonly scheduler: RequestScheduler;
  /** Whether choosing `skill` sends the passage to a model. */
  sendsPassage(skill: Skill): boolean;
  /** `choice` is null if the user cancelled. `capture` replaces the initial one, which a change of scope releases. */
  onClose(choice: SkillChoice | null, capture: CapturedPassage): void;
}

/** Opens the picker, and warms up the model for the highlighted skill. */
export function pickSkill(options: SkillPickerOptions): SkillPicker {
  const { app, store, catalog, scheduler } = options;
  const lifetime = new AbortController();
  const lastListing = catalog.getLastListing();
  const listing = catalog.list();
  const currentSkills = listing.then(listOfferedSkills);
  // The cached listing is displayed at once. The skill that runs always comes from the new listing.
  let displayedSkills = lastListing && listOfferedSkills(lastListing);
  let highlightedSkill: Skill | null = null;
  let preparation = new AbortController();
  let timer: number | undefined;

  function listOfferedSkills({ skills }: SkillListing): OfferedSkill[] {
    const sendsPassage = (skill: Skill) => options.sendsPassage(skill);
    return orderSkills(skills, {
      settings: store.get().skills,
      recentNames: loadRecentSkills(app).names,
      sendsPassage,
    });
  }

  async function prepareSkill(skill: Skill | null, isConfirmed: boolean, signal: AbortSignal): Promise<void> {
    const setup = createSkillSetup(app, store, skill);
    const target = await setup.resolveTarget({}, signal);
    if (signal.aborted) return;
    picker.showDestination(target.ok ? formatDestination(describeDestination(target.value)) : target.problem.message);
    const { warmUp, filesOnDemand, skills: settings } = store.get();
    if (!target.ok || !target.value.model.local || !warmUp || (skill && !options.sendsPassage(skill))) return;
    // Any other source is sent only by Enter.
    const standingLinks = sourceField.getLinks().filter(({ origin }) => origin === "standing");
    const request = createRunRequest({
      ...scopeSwitch.getCapture(),
      skill,
      outputKind: getOutputKind(skill, settings),
      sources: await loadSources(standingLinks, getSourceOptions()),
      resolution: await setup.resolveReferences(),
      filesOnDemand,
    });
    const isByBlock = worksByBlock(skill, settings) && isDivisible(request);
    const { chatRequest } = await planChatRequest(isByBlock ? createSharedRequest(request) : request, target.value);
    if (!signal.aborted) void scheduler.warmUp(target.value.endpoint, chatRequest, { isConfirmed });
  }

  function cancelPreparation(): void {
    preparation.abort();
    window.clearTimeout(timer);
  }

  function showDefaultSources(skill: Skill | null): void {
    sourceField.setDefaultLinks(listDefaultLinks(skill, store.get().skills, scopeSwitch.getCapture().passage));
  }

  function highlightSkill(skill: Skill | null, isConfirmed: boolean): void {
    highlightedSkill = skill;
    showDefaultSources(skill);
    cancelPreparation();
    const { signal } = (preparation = new AbortController());
    timer = window.setTimeout(() => void prepareSkill(skill, isConfirmed, signal), HIGHLIGHT_DEBOUNCE_MS);
  }

  async function showListing(listed: SkillListing): Promise<void> {
    const [previousSkills, skills] = [displayedSkills, await currentSkills];
    displayedSkills = skills;
    if (lifetime.signal.aborted) return;
    if (previousSkills && !hasSameRows(previousSkills, skills)) picker.refreshSuggestions();
    if (!(await classifySkills(listed.skills, lifetime.signal))) return;
    displayedSkills = listOfferedSkills(listed);
    // A refresh highlights the first row, which must not change what Enter runs.
    if (picker.isUntouched()) picker.refreshSuggestions();
  }

  function releasePicker(): CapturedPassage {
    lifetime.abort();
    cancelPreparation();
    sourceField.dispose();
    return scopeSwitch.takeCapture();
  }

  const events: SkillPickerEvents = {
    searchSkills: async (query) => searchSkills(displayedSkills ?? (await currentSkills), query),
    onHighlight: highlightSkill,
    getSourceLinks(skill) {
      showDefaultSources(skill);
      return sourceField.getLinks();
    },
    onChoose(choice) {
      const capture = releasePicker();
      void listing.then(({ skills }) => {
        const menuSkills = listMenuSkills(skills, store.get().skills);
        const skill = choice.skill && menuSkills.find(({ name }) => name === choice.skill?.name);
        if (skill === undefined) notifyProblems([createMissingSkillProblem(choice.skill?.name ?? "")]);
        options.onClose(skill === undefined ? null : { ...choice, skill }, capture);
      });
    },
    onCancel: () => options.onClose(null, releasePicker()),
  };
  const picker = store.get().reviewInNote
    ? new CompactPrompt(app, events, options.capture.trackedPassage.locate().range)
    : new SkillPicker(app, events);
  const scopeSwitch = createScopeSwitch(app, options.capture, store.get().noteContext, () =>
    highlightSkill(highlightedSkill, false),
  );
  picker.fieldEl.append(scopeSwitch.el);
  const getInitialOptions = bindSourceOptions(app, store, options.capture);
  const getSourceOptions = () => ({ ...getInitialOptions(), passage: scopeSwitch.getCapture().passage });
  const textFields = [picker.inputEl, picker.instructionEl];
  const sourceField = createSourceField(picker.fieldEl, { app, textFields, getLoadOptions: getSourceOptions });

  void listing.then((listed) => picker.showWarning(summarizeListingProblems(listed)));
  void listing.then(showListing);
  picker.open();
  return picker;
}
