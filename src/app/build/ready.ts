import { LAYOUT } from '../../documents/layout.ts';
import { UserError } from '../../errors.ts';
import { hasPartialWork } from '../../workflows/build/shelf.ts';
import { type Crew, hireCrew, hireReviewer, type Member, placeOf, vet } from '../crew.ts';
import { type Confinement, confine } from '../run/confinement.ts';
import type { Site } from '../run/site.ts';
import { type Checking, checkingAt } from '../run/verifier.ts';
import type { Setup } from '../setup.ts';
import { buildRequests, type RequestMaker } from './request.ts';

/** What is settled before a build may change anything. */
export interface Readied {
  crew: Crew;
  /** Each member as it is with the executor model in charge. Empty without `--economy`. */
  economical: Map<Member, Member>;
  reviewer: Member | null;
  confinement: Confinement;
  checking: Checking;
  request: RequestMaker;
}

export async function ready(site: Site, { acceptFailures = false }): Promise<Readied> {
  const { setup } = site;
  const [crew, reviewer, confinement] = await Promise.all([hireCrew(setup), hireReviewer(setup), confine(site)]);
  const checking = checkingAt(site, confinement.sandbox);
  const request = buildRequests(site, crew, checking);
  if (acceptFailures) openAcceptedList(site, checking);
  vet(reviewer ? [...crew, reviewer] : crew, setup);
  const pairs = setup.settings.economy
    ? crew.map(async (member) => [member, await economize(member, setup)] as const)
    : [];
  return { crew, economical: new Map(await Promise.all(pairs)), reviewer, confinement, checking, request };
}

function openAcceptedList(site: Site, { accepted }: Checking): void {
  if (accepted.exists) {
    const afresh = `To start afresh, delete ${LAYOUT.acceptedFailures}.`;
    return site.setup.view.say('note', `Failures have been accepted before, and that list only shrinks. ${afresh}`);
  }
  if (hasPartialWork(site)) {
    throw new UserError(
      "Today's failures cannot be told from those of the partial work in the tree.",
      `First finish ${site.checkpoint.data.underway?.taskId} without --accept-failures, or undo its changes.`,
    );
  }
  accepted.isOpen = true;
}

async function economize({ engine, models }: Member, setup: Setup): Promise<Member> {
  const { settings, view } = setup;
  const model = models.executor ?? 'sonnet';
  const choice = { planningModel: model, executorModel: model, effort: settings.reasoningEffort };
  const cheaper = await engine.resolveModels(choice, placeOf(setup));
  if (cheaper.planning === null || cheaper.planning === models.planning) {
    view.say(
      'warning',
      `--economy saves nothing on ${engine.name}, which has one model for both jobs. Set --executor-model.`,
    );
  }
  return { engine, models: cheaper, label: [engine.name, cheaper.planning].filter(Boolean).join('/') };
}
