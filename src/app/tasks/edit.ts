import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addField, addTask, assignIds, highestId, removeTask, unblock } from '../../documents/plan/edit.ts';
import { type Plan, parsePlan } from '../../documents/plan/parse.ts';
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
import { findTask } from './find.ts';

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
  return editPlan(session, ({ setup, checkpoint }) => {
    if (task.title.trim() === '')
      throw new UserError('A task needs a title.', 'Give one: vralphy tasks add "Export to CSV"');
    const specFile = task.spec?.replace(/#.*/, '');
    if (specFile && !existsSync(join(setup.root, specFile))) {
      throw new UserError(`There is no ${specFile}.`, 'Give --spec a path such as specs/auth.md or specs/auth.md#AC2.');
    }
    const plan = assignIds(readPlan(setup.root) ?? parsePlan(shippedTemplate('plan.md')), checkpoint.data.highestId);
    const id = `T${Math.max(checkpoint.data.highestId, highestId(plan)) + 1}`;
    return { plan: addTask(plan, { ...task, id }, 'last'), told: `Added ${id}.` };
  });
}

export function answer(session: Session, given: string, text: string): Promise<void> {
  return editPlan(session, ({ setup }) => {
    const plan = requirePlan(setup.root);
    const { id } = unfinished(plan, given);
    if (text.trim() === '')
      throw new UserError('The answer is empty.', `Give it in quotes: vralphy tasks answer ${id} "text"`);
    return {
      plan: addField(unblock(plan, id), id, 'answer', text),
      told: `${id} is open, and its next brief has your answer.`,
    };
  });
}

export function drop(session: Session, given: string): Promise<void> {
  return editPlan(session, ({ setup }) => {
    const plan = requirePlan(setup.root);
    const { id, source } = unfinished(plan, given);
    const waiting = plan.tasks.filter(({ state, after }) => state !== 'done' && after.includes(id));
    if (waiting.length > 0) {
      const names = listed(waiting.map((task) => task.id ?? `line ${task.line}`));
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
    const plan = requirePlan(site.setup.root);
    const { id, question, blocked } = unfinished(plan, given);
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

function unfinished(plan: Plan, given: string) {
  const task = findTask(plan, given);
  if (task.state === 'done')
    throw new UserError(`${task.id} is done.`, 'To change its work, add a task: vralphy tasks add "title"');
  return task;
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
    if (setup.flags.dryRun) return setup.view.say('result', `Nothing was changed. Without --dry-run: ${told}`);
    await finish?.();
    run.planFile().write(setup.redact(plan.text));
    checkpoint.save();
    setup.view.say('result', setup.redact(told));
  });
}
