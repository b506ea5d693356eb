import { basename } from 'node:path';
import { LAYOUT } from '../../formats/layout.ts';
import type { PlanFile } from '../../plan/plan-file.ts';
import type { ResolvedEngine } from './engines.ts';

/** Where agents are to write `path`: in place or, if one of them can only be granted a folder, alone in a folder. */
export function draftPathOf(path: string, resolvedEngines: readonly ResolvedEngine[]): string {
  return resolvedEngines.some(({ engine }) => engine.grantsFoldersOnly) ? `${LAYOUT.draft}/${basename(path)}` : path;
}

/** Reads as the draft, unless only the plan itself was edited, perhaps by the user. If both were, the draft wins. */
export function draftBeside(plan: PlanFile, draft: PlanFile): PlanFile {
  let atStart: { plan: string | null; draft: string } | null = null;
  return {
    ...draft,
    write(text) {
      draft.write(text);
      atStart = { plan: plan.read(), draft: text };
    },
    read() {
      const [inPlan, inDraft] = [plan.read(), draft.read()];
      if (inPlan === null || inPlan === atStart?.plan) return inDraft;
      if (inDraft === atStart?.draft) return inPlan;
      plan.keepProposal(inPlan);
      return inDraft;
    },
  };
}
