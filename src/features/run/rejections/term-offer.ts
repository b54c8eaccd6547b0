/** Offers to protect the words of a change that the user has rejected twice. */
import type { DeviceStore } from "../../../core/base/device-store.ts";
import { findTerm } from "../../../core/checks/rejections/term-search.ts";
import type { RunSession } from "../../../core/runs/session.ts";
import { createRejectionLog } from "../../../core/runs/terms/rejection-log.ts";
import { observeRepeatedRejections } from "../../../core/runs/terms/repeated-rejections.ts";
import type { SettingsStore } from "../../../core/settings/store.ts";
import { getProtectedTerms } from "../../../core/skills/protected-terms.ts";
import { notifyProblems, showNotice } from "../../components/notices.ts";

export type TermOffer = ReturnType<typeof createTermOffer>;

export function createTermOffer(store: SettingsStore, deviceStore: DeviceStore) {
  const log = createRejectionLog(deviceStore);
  let offeredTerm: string | null = null;

  function addTerm(term: string): void {
    if (offeredTerm === term) offeredTerm = null;
    void store.update((settings) => ({
      ...settings,
      skills: { ...settings.skills, terms: [...new Set([...settings.skills.terms, term])] },
    }));
    showNotice(`“${term}” is now a protected term of this vault.`);
  }

  return {
    observeSession: (session: RunSession) =>
      observeRepeatedRejections(session, log, {
        onRepeat(term) {
          const terms = getProtectedTerms(store.get().skills, session.getState().input.skill?.name);
          if (terms.some((each) => findTerm(term, each).length > 0)) return;
          offeredTerm = term;
          showNotice(`You have rejected this change to “${term}” twice. Leave it alone from now on?`, {
            label: "Add to protected terms",
            onClick: () => addTerm(term),
          });
        },
        onProblem: (problem) => notifyProblems([problem], "The rejection was not remembered"),
      }),
    /** The `checkCallback` of the command that accepts the latest offer. */
    acceptOffer: (isChecking: boolean): boolean => {
      if (offeredTerm === null) return false;
      if (!isChecking) addTerm(offeredTerm);
      return true;
    },
  };
}
