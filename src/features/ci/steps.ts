import { appendFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findProject, repositoryOf } from '../../config/project.ts';
import { requirePlan } from '../../config/read-plan.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup } from '../../config/setup.ts';
import { messageOf, UserError } from '../../errors.ts';
import { counted, listed } from '../../formats/wording.ts';
import { checkOutStart, lacksWorkflowCommit, readBundle, writeBundle } from '../../git/bundles.ts';
import { Git } from '../../git/git.ts';
import { commitsBeyond, pathsChangedBy } from '../../git/history.ts';
import { lastGoodCommit } from '../../journal/checkpoint.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { addField } from '../../plan/edit.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { readyTasks } from '../../plan/validate.ts';
import { openRun } from '../../run/run.ts';
import { namesInFolder } from '../../system/files.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { openCheckout } from '../../workspace/checkout.ts';
import type { Item } from '../merge/item.ts';
import { commitPlan, mergeItems } from '../merge/merge.ts';
import { picksFrom } from '../merge/picks.ts';

/** GitHub allows no more jobs in one matrix. */
const LARGEST_MATRIX = 256;
const WORKFLOWS = '.github/workflows/';

/** Gives every task an id, bundles the commit that all jobs start from, and outputs the ready tasks. */
export async function listReadyTasks(session: Session, branch: string, bundle: string): Promise<void> {
  const { view, cwd } = session;
  const git = gitOf(session);
  await checkOutStart(git, branch, null);
  if (await lacksWorkflowCommit(git)) {
    view.say(
      'warning',
      `Going on from ${branch}, which lacks newer commits. Merge them into it, or delete it to start afresh.`,
    );
  }
  const setup = loadSetup(session);
  await openRun(setup, async (run) => commitPlan(await openCheckout(run), false));
  await writeBundle(git, resolve(cwd, bundle), 'HEAD');
  const plan = requirePlan(setup);
  const ids = readyTasks(plan)
    .flatMap(({ id }) => id ?? [])
    .slice(0, LARGEST_MATRIX);
  setOutput(session, 'tasks', ids);
  const { open, blocked } = countTasks(plan);
  view.say(
    'result',
    ids.length > 0 ? `Ready: ${listed(ids, 50)}` : `No task is ready: ${open} open, ${blocked} parked.`,
  );
}

export async function checkOutBase(session: Session, branch: string, bundle: string): Promise<void> {
  const git = gitOf(session);
  await checkOutStart(git, branch, await readBundle(git, resolve(session.cwd, bundle)));
}

/** Bundles the verified commits and the records of parked tasks. Returns whether there were any. */
export function packCommits(session: Session, bundle: string): Promise<boolean> {
  const { stateDir } = repositoryOf(findProject(session.cwd));
  return writeBundle(gitOf(session), resolve(session.cwd, bundle), lastGoodCommit(stateDir) ?? 'HEAD');
}

/** Lands the commits in the jobs' bundles. Those that land are bundled for the push, even if others do not. */
export async function landBundles(session: Session, folder: string, bundle: string): Promise<Stop> {
  const unread: string[] = [];
  const items = async (checkout: Checkout): Promise<Item[]> => {
    const { git, base } = checkout;
    const picks: Item[] = [];
    for (const file of bundlesIn(resolve(session.cwd, folder))) {
      const tip = await readBundle(git, file).catch((error) => {
        session.view.say('warning', `${file} cannot be read: ${messageOf(error)}`);
        unread.push(file);
      });
      const commits = tip ? await commitsBeyond(git, base, tip) : [];
      for (const pick of await picksFrom(checkout, { base, commits, isAttended: false })) {
        const isPushable = !(await pathsChangedBy(git, pick.commit)).some((path) => path.startsWith(WORKFLOWS));
        picks.push(isPushable ? pick : parkedInstead(pick));
      }
    }
    return picks;
  };
  const fix = 'Their tasks stay open. Run the workflow again to build them on what has landed.';
  const { ending } = await mergeItems(loadSetup(session), { items, fix });
  setOutput(session, 'packed', await packCommits(session, bundle));
  const missedBundles = unread.length > 0 && ending.reason === 'finished';
  return missedBundles ? stop('needs-person', `${counted(unread.length, 'bundle')} could not be read.`, fix) : ending;
}

/** GitHub refuses a whole push by a workflow's token if one commit changes a workflow, so the wave would be lost. */
function parkedInstead(item: Item): Item {
  const why = `it changes ${WORKFLOWS}, which a workflow may not push. Retry it, and build it on your own machine`;
  return {
    ...item,
    resolve(current, ids) {
      const resolved = item.resolve(current, ids);
      if (resolved.kind !== 'resolved' || !resolved.task) return resolved;
      const { id } = resolved.task;
      const plan = addField(current, id, 'blocked', why);
      return { kind: 'resolved', patch: null, task: null, plan, message: `chore: park ${id}`, leftOut: why };
    },
  };
}

function bundlesIn(folder: string): string[] {
  return namesInFolder(folder)
    .filter((name) => name.endsWith('.bundle'))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => join(folder, name));
}

function gitOf({ cwd, env, flags }: Session): Git {
  if (flags.dryRun) throw new UserError('The steps of a workflow have no dry run.', 'Leave out --dry-run.');
  return new Git(repositoryOf(findProject(cwd)), env);
}

function setOutput({ env }: Session, name: string, value: unknown): void {
  if (env.GITHUB_OUTPUT) appendFileSync(env.GITHUB_OUTPUT, `${name}=${JSON.stringify(value)}\n`);
}
