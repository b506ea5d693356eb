import { posix } from 'node:path';
import type { Verifier } from '../checks/verifier.ts';
import { requirePlan } from '../config/read-plan.ts';
import { LAYOUT } from '../formats/layout.ts';
import { gist, listed, paragraphs } from '../formats/wording.ts';
import { AMEND, addToIndex, refusedByHook } from '../git/committer.ts';
import { NO_HOOKS } from '../git/git.ts';
import { stagePatch } from '../git/kept-work.ts';
import { leakIn } from '../git/leaks.ts';
import { readStatus } from '../git/status.ts';
import { type Change, type Failure, failure } from '../kernel/ports.ts';
import type { Plan } from '../plan/parse.ts';
import { withTrailers } from '../plan/trailers.ts';
import { fileLessons } from '../run/memory/store.ts';
import { keepFurnished } from '../workspace/dependencies.ts';
import type { Site } from '../workspace/site.ts';
import type { Resolved } from './item.ts';

interface Passed {
  kind: 'passed';
  /** The base itself, where the item changes nothing. */
  commit: string;
}

/** Turns an item into a commit whose tree has passed the checks, in a worktree that no branch follows. */
export async function passTrial(
  scratch: Site,
  verifier: Verifier,
  resolved: Resolved,
  base: string,
): Promise<Passed | Failure> {
  const { git, setup, committer } = scratch;
  const change = await stage(scratch, resolved, base);
  if (change.kind !== 'change') return change;
  if (resolved.task || resolved.reverts || change.files.length > 0) {
    const objection = (await leakIn(git, setup, change.files)) ?? (await keepFurnished(scratch));
    if (objection) return objection;
    const commit = () => committer.commitIndex([paragraphs(resolved.message, resolved.trailers)], setup.signal);
    let refusal = await commit();
    // A formatter may refuse the very files that it has just put right, and no agent is here to try again.
    if (refusal !== null && (await git.run(['add', '--update', '--verbose']))) refusal = await commit();
    if (refusal !== null) return refusedByHook(refusal);
    const saved = await git.run(['log', '-1', '--format=%B']);
    const wanted = resolved.trailers ? withTrailers(saved, resolved.trailers) : resolved.message;
    if (wanted !== saved) await committer.reword(wanted);
    const red = await verify(scratch, verifier, change, resolved);
    if (red) return red;
  } else if (change.tree === (await git.run(['rev-parse', `${base}^{tree}`]))) return { kind: 'passed', commit: base };
  // As in a build, a record of the plan alone answers to no check or hook.
  else await git.run([...NO_HOOKS, 'commit', '--quiet', '--cleanup=whitespace', '--file=-'], resolved.message);
  const [commit = '', parent] = (await git.run(['rev-parse', 'HEAD', 'HEAD~'])).split('\n');
  return parent === base ? { kind: 'passed', commit } : failure('a check or a git hook made commits of its own');
}

async function stage(
  { git, places, run, setup }: Site,
  { apply, plan, task, message, lessons = [] }: Resolved,
  base: string,
): Promise<Change | Failure> {
  await git.run([...NO_HOOKS, 'checkout', '--quiet', '--force', '--detach', base]);
  const unmerged = apply ? await stagePatch(git, apply, places.guide) : [];
  if (typeof unmerged === 'string') return failure(`git cannot apply it: ${gist(unmerged, 300)}`);
  const conflicts = unmerged.filter((path) => path !== places.plan);
  if (conflicts.length > 0) return failure(`it conflicts in ${listed(conflicts)}`, '', 'conflict');

  run.planFile().write(plan.text);
  const staged = (await readStatus(git)).entries.filter(({ path, staged }) => staged || path === places.plan);
  if (staged.some(({ path }) => path === places.plan)) await addToIndex(git, [places.plan]);
  if (fileLessons(setup, lessons)) await addToIndex(git, [places.prefix + LAYOUT.memories]);
  const files = staged
    .filter(({ path }) => path !== places.plan)
    .map(({ path, status }) => ({ path: posix.relative(`/${places.prefix}`, `/${path}`), status }));
  const tree = await git.run(['write-tree']);
  return { kind: 'change', taskId: task?.id ?? '', subject: message, trailers: '', tree, files };
}

/** Checks the commit as the hooks left it. What the checks rewrite goes into it once, and is checked in turn. */
async function verify(
  { git, setup, run }: Site,
  verifier: Verifier,
  change: Change,
  { plan, task, checks = [] }: Resolved,
): Promise<Failure | null> {
  for (let isAmended = false; ; isAmended = true) {
    await git.run(['reset', '--quiet', '--hard']);
    if (ticksOf(requirePlan(setup.root)) !== ticksOf(plan)) return failure('a check or a git hook changed a tick');
    const [commit, tree = ''] = (await git.run(['rev-parse', 'HEAD', 'HEAD^{tree}'])).split('\n');
    const own = { checks, skipNone: true };
    const red = await verifier.verify({ ...change, tree }, own, setup.signal);
    if (red) return red;
    if (commit !== (await git.run(['rev-parse', 'HEAD']))) return failure('a check made commits of its own');
    if (isAmended || (await git.query(['diff', '--quiet', '--ignore-submodules', 'HEAD'])) !== null) {
      if (task) run.record({ type: 'verified', taskId: task.id, tree });
      return null;
    }
    await git.run([...AMEND, '--no-edit', '--all']);
  }
}

function ticksOf({ tasks }: Plan): string {
  return tasks.flatMap(({ id, state }) => (state === 'done' ? [id] : [])).join();
}
