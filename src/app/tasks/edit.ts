import { addField, addTask, assignIds, highestId, removeTask, unblock } from '../../documents/plan/edit.ts';
import { type Plan, parsePlan, type Task } from '../../documents/plan/parse.ts';
import { planProblems } from '../../documents/plan/validate.ts';
import { listed } from '../../documents/wording.ts';
import { UserError } from '../../errors.ts';
import { newestParkedRef, restoreParked } from '../../git/parked.ts';
import { readPlan, requirePlan } from '../plan-on-disk.ts';
import { shippedTemplate } from '../prompts.ts';
import { sortChanges, uncommittedObstacle } from '../run/changes.ts';
import { recover } from '../run/recover.ts';
import { highestUsedId, holdingCheckout, openSite, type Site } from '../run/site.ts';
import type { Session } from '../session.ts';
import { loadSetup } from '../setup.ts';
import { specReader } from '../surroundings.ts';
import { findTask, handleOf, spelledOut } from './find.ts';

interface Edit {
  plan: Plan;
  /** What was done, as a sentence for the user. */
  told: string;
  /** The rest of the edit, outside the plan. */
  finish?: () => Promise<void>;
}

export function add(
  session: Session,
  task: { title: string; after?: string[]; spec?: string; check?: string; notes?: string[] },
): Promise<void> {
  return editPlan(session, ({ setup, checkpoint, landed }) => {
    if (task.title.trim() === '')
      throw new UserError('A task needs a title.', 'Give one: vralphy tasks add "Export to CSV"');
    const specFile = task.spec?.replace(/#.*/, '');
    if (specFile && specReader(setup)(specFile) === null) {
      throw new UserError(
        `There is no spec ${specFile}.`,
        'Give --spec a path such as specs/auth.md or specs/auth.md#AC2.',
      );
    }
    const listing = readPlan(setup.root) ?? parsePlan(shippedTemplate('plan.md'));
    const plan = assignIds(listing, checkpoint.data.highestId);
    const after = task.after
      ?.flatMap((ids) => ids.match(/[^\s,]+/g) ?? [])
      .flatMap((given) => (landed.has(spelledOut(given)) ? spelledOut(given) : (named(listing, plan, given).id ?? [])));
    const id = `T${Math.max(checkpoint.data.highestId, highestId(plan)) + 1}`;
    return { plan: addTask(plan, { ...task, id, after }, 'last'), told: `Added ${id}.` };
  });
}

export function answer(session: Session, given: string, text: string): Promise<void> {
  return editPlan(session, (site) => {
    const { plan, id } = unfinished(site, given);
    if (text.trim() === '')
      throw new UserError('The answer is empty.', `Give it in quotes: vralphy tasks answer ${id} "text"`);
    return {
      plan: addField(unblock(plan, id), id, 'answer', text),
      told: `${id} is open, and its next brief has your answer.`,
    };
  });
}

export function drop(session: Session, given: string): Promise<void> {
  return editPlan(session, (site) => {
    const { plan, id, source } = unfinished(site, given);
    const waiting = plan.tasks.filter(({ state, after }) => state !== 'done' && after.includes(id));
    if (waiting.length > 0) {
      const names = listed(waiting.map(handleOf));
      throw new UserError(
        `${id} cannot go while other tasks wait for it: ${names}.`,
        `Drop those first, or take ${id} out of their after: lines.`,
      );
    }
    return { plan: removeTask(plan, id), told: `Dropped:\n${source}` };
  });
}

export function retry(session: Session, given: string, { fromParked = false }): Promise<void> {
  return editPlan(session, async (site) => {
    const { plan, id, question, blocked } = unfinished(site, given);
    if (question !== null)
      throw new UserError(`${id} waits for an answer: ${question}`, `Run: vralphy tasks answer ${id} "text"`);
    const reopened =
      blocked === null ? plan : addField(unblock(plan, id), id, 'note', `An earlier try was parked: ${blocked}`);
    if (fromParked)
      return {
        plan: reopened,
        told: `${id} is open, and its parked work is back in the tree.`,
        finish: await unparking(site, id),
      };
    const { underway } = site.checkpoint.data;
    if (underway?.taskId === id) site.checkpoint.data.underway = { ...underway, attempts: 0, idleAttempts: 0 };
    return { plan: reopened, told: `${id} is open, with all its attempts ahead of it.` };
  });
}

async function unparking(site: Site, taskId: string): Promise<() => Promise<void>> {
  const { git, checkpoint } = site;
  const ref = await newestParkedRef(git, taskId);
  if (!ref) throw new UserError(`${taskId} has no parked work.`, `Start it afresh: vralphy tasks retry ${taskId}`);
  const changes = await sortChanges(site);
  const obstacle = uncommittedObstacle(changes);
  if (obstacle) throw new UserError(obstacle.message, 'Commit or stash them first.');
  if (Object.keys(changes.partial).length > 0) {
    throw new UserError(
      `The tree holds partial work on ${checkpoint.data.underway?.taskId}.`,
      'Finish that first, with vralphy build.',
    );
  }
  return async () => {
    const work = await restoreParked(git, ref, taskId);
    checkpoint.data.underway = { taskId, attempts: 0, idleAttempts: 0, lastFailure: null, work };
  };
}

/** The task that the user named in `listing`, as it stands once ids are given. */
function named(listing: Plan, withIds: Plan, given: string): Task {
  const task = findTask(listing, given);
  return withIds.tasks.find(({ line }) => line === task.line) ?? task;
}

/** The task, and the plan with an id on each unfinished task: an edit moves the lines that stood for them. */
function unfinished({ setup, checkpoint }: Site, given: string): Task & { id: string; plan: Plan } {
  const listing = requirePlan(setup.root);
  const plan = assignIds(listing, checkpoint.data.highestId);
  const task = named(listing, plan, given);
  if (task.state === 'done' || task.id === null)
    throw new UserError(`${handleOf(task)} is done.`, 'To change its work, add a task: vralphy tasks add "title"');
  return { ...task, id: task.id, plan };
}

/** The next build commits the plan, so an edit only writes it. */
async function editPlan(session: Session, edit: (site: Site) => Edit | Promise<Edit>): Promise<void> {
  const setup = loadSetup(session);
  await holdingCheckout(setup, async () => {
    const site = await openSite(setup);
    const { checkpoint, run } = site;
    if (!setup.flags.dryRun) await recover(site);
    const before = readPlan(setup.root) ?? parsePlan('');
    checkpoint.data.highestId = Math.max(highestUsedId(site), highestId(before));
    const { plan, told, finish } = await edit(site);
    const problemsOf = (of: Plan) => planProblems(of, (id) => site.landed.has(id)).map(({ message }) => message);
    const [known, problems] = [problemsOf(before), problemsOf(plan)];
    if (problems.length > known.length) {
      throw new UserError(
        `That would break the plan: ${problems.find((message) => !known.includes(message))}`,
        'Nothing was changed.',
      );
    }
    if (setup.flags.dryRun)
      return setup.view.say('result', `Nothing was changed. Without --dry-run: ${setup.redact(told)}`);
    await finish?.();
    run.planFile().write(setup.redact(plan.text));
    checkpoint.data.highestId = Math.max(checkpoint.data.highestId, highestId(plan));
    checkpoint.save();
    setup.view.say('result', setup.redact(told));
  });
}
