// The real kernel, build workflow, landing and merge queue, on a repository in memory with an agent that does anything at all.
// A tree is its work (`T3` is good, `T3!` breaks the checks) and its plan; a commit is its tree.

import assert from 'node:assert/strict';
import { Backlog, PlanCopy } from '../../../src/features/build/backlog.ts';
import { Scheduler } from '../../../src/features/build/scheduler.ts';
import { EMPTY_CHECKPOINT } from '../../../src/journal/checkpoint.ts';
import { EnginePool } from '../../../src/kernel/engine-pool.ts';
import { runLoop } from '../../../src/kernel/loop.ts';
import { Meter } from '../../../src/kernel/meter.ts';
import { failure } from '../../../src/kernel/ports.ts';
import { runTogether } from '../../../src/kernel/run-together.ts';
import { inPlace } from '../../../src/landing/branch.ts';
import { MergeQueue } from '../../../src/landing/queue.ts';
import { parsePlan } from '../../../src/plan/parse.ts';
import { Checkpoint } from '../../../src/workspace/checkpoint.ts';
import { fakeClock } from '../../support/fake-clock.js';

const ENGINE_FAULTS = ['usage-limit', 'overload', 'no-start', 'context', 'refusal', 'crash', 'hang', 'login'];

const treeOf = (work, plan) => JSON.stringify({ work: [...new Set(work)].sort(), plan });
const workIn = (tree) => JSON.parse(tree).work;
const newCheckpoint = () => new Checkpoint(EMPTY_CHECKPOINT, () => {});
const fileOf = (holder) => ({
  read: () => holder.plan,
  write: (text) => (holder.plan = text),
  setShown() {},
  keepProposal: () => 'kept',
});

export function newWorld(plan, random) {
  const chance = (odds) => random() < odds;
  return {
    plan,
    random,
    chance,
    /** Lets other workers run for a while. */
    async dawdle() {
      for (let turns = Math.floor(random() * 40); turns > 0; turns--) await Promise.resolve();
    },
    tip: treeOf([], plan),
    partial: [],
    checkpoint: newCheckpoint(),
    passed: new Set(),
    landings: [],
    events: [],
  };
}

export async function runNight(world, { workers, attempts }) {
  const interrupt = new AbortController();
  const journal = {
    record(event) {
      world.events.push(event);
      if (world.chance(0.01)) interrupt.abort();
    },
  };
  const { checkpoint } = world;
  const shared = { journal, checkpoint, redact: (text) => text };
  const backlog = new Backlog(parsePlan(world.plan), {
    ...shared,
    planFile: fileOf(world),
    isLanded: () => false,
    scope: null,
  });
  const isInPlace = workers === 1;
  const branch = isInPlace ? inPlace() : sharedBranch(world);
  const all = Array.from({ length: workers }, (_, index) => newWorker(world, { index, backlog, journal, isInPlace }));
  const clock = fakeClock(world.random);
  const meter = new Meter({ attempts, usd: null, tokens: null, until: null }, clock);
  const agent = { label: 'fake', run: (request) => misbehave(world, all[request.worker].tree, request.taskId) };
  const pool = new EnginePool([agent], meter, { journal, clock });
  const commitPlan = async () => void (world.tip = treeOf(workIn(world.tip), world.plan));
  const records = {
    commitPlan: () => branch.queue.whenEmpty(commitPlan),
    commitAcceptedFailures: async () => {},
    commitLessons: async () => {},
  };
  const scheduler = new Scheduler({
    ...shared,
    backlog,
    branch,
    records,
    evidence: newEvidence(world),
    hooks: { ending: null, recordLanding() {}, judgeRefusal: async () => null },
    runId: 'run',
    requestFor: ({ id }, _plan, _earlier, { index }) => ({ taskId: id, worker: index }),
  });
  const loops = all.map(
    ({ worker }) =>
      (signal) =>
        runLoop(scheduler.workflowFor(worker), pool, signal).finally(() => isInPlace || scheduler.retire(worker)),
  );
  return scheduler.conclude(await runTogether(loops, interrupt.signal), interrupt.signal);
}

/** Some landings make an exam due. It keeps a worker busy for a while, and commits nothing. */
function newEvidence(world) {
  const due = [];
  return {
    recordLanding: ({ id }) => world.chance(0.3) && due.push(`specs/${id}.md`),
    takeSpec: () => due.shift() ?? null,
    async examine(spec, { workspace }) {
      assert(!workspace.checkpoint.data.underway, 'An exam was given a worktree that holds work.');
      workspace.journal.record({ type: 'exam-started', spec });
      await world.dawdle();
      return {};
    },
    async runAllAgain() {
      const { tip } = world;
      await world.dawdle();
      assert.equal(world.tip, tip, 'The branch moved during the last run of the scenarios.');
    },
  };
}

async function misbehave(world, tree, id) {
  const { chance } = world;
  await world.dawdle();
  if (chance(0.8)) tree.partial = [chance(0.25) ? `${id}!` : id];
  if (chance(0.85)) tree.plan = tree.plan.replace(`[ ] ${id} `, `[x] ${id} `);
  if (chance(0.1)) tree.plan = tree.plan.replaceAll('[ ]', '[x]');
  if (chance(0.1)) tree.plan = tree.plan.replace(/^- \[ \].*\n( {2}.*\n)*/m, '');
  if (chance(0.05)) tree.plan = tree.plan.replace(new RegExp(`^.* ${id} .*\n`, 'm'), '$&  - question: Why?\n');
  if (chance(0.1)) tree.plan += `- [ ] Found ${Math.floor(world.random() * 1e9)}\n`;
  if (chance(0.03)) tree.plan = null;
  const kind = chance(0.2) && ENGINE_FAULTS[Math.floor(world.random() * ENGINE_FAULTS.length)];
  return { failure: kind ? { kind, message: kind } : null, text: '', usage: { costUsd: 0, tokens: 0 }, denied: [] };
}

/** The user's branch, for workers in worktrees. */
function sharedBranch(world) {
  return {
    queue: new MergeQueue(),
    get tip() {
      return world.tip;
    },
    advance: (commit, work) =>
      work.keepPlan(async () => {
        await world.dawdle();
        moveBranch(world, commit, work.taskId);
        return { kind: 'advanced' };
      }),
  };
}

function moveBranch(world, commit, id) {
  world.landings.push({ id, commit, before: world.tip });
  world.tip = commit;
  world.plan = JSON.parse(commit).plan;
}

function newWorker(world, { index, backlog, journal, isInPlace }) {
  const tree = isInPlace ? world : { plan: world.plan, partial: [] };
  let base = world.tip;
  let head;
  const baseNow = () => (isInPlace ? world.tip : base);
  const checkpoint = isInPlace ? world.checkpoint : newCheckpoint();
  const stagedTree = () => treeOf([...workIn(baseNow()), ...tree.partial], tree.plan);
  const committer = {
    commitTree: async (staged) => staged,
    reinstate: async (commit) => void (head = commit),
    isAt: async () => true,
    readHead: async () => head,
    async commit(message) {
      await world.dawdle();
      // A hook may refuse, or rewrite the work for better or worse.
      if (world.chance(0.05)) return failure('a hook refused', '', 'git-hook');
      if (world.chance(0.1)) tree.partial = tree.partial.map((name) => (world.chance(0.5) ? `${name}!` : name));
      head = { id: stagedTree(), tree: stagedTree(), parent: baseNow(), branch: null, message, files: [] };
      return null;
    },
  };
  const workspace = {
    branch: null,
    merged: { files: [], since: null },
    index,
    paths: { plan: 'plan' },
    // The gates find no submodule, no secret and nothing to install.
    git: { gitDir: '/nowhere', resolve: async () => baseNow(), run: async () => '', paths: async () => [] },
    setup: { root: '', redact: (text) => text, secrets: { reread: async () => {}, read() {} } },
    journal,
    checkpoint,
    committer,
    get base() {
      return baseNow();
    },
    reclaim: () => world.dawdle().then(() => null),
    stage: async () => ({ tree: stagedTree(), files: [] }),
    readChanges: async () => [],
    runChecks: (run) => run([]),
    changedFiles: async () => (world.chance(0.05) ? [{ path: 'generated', unstaged: true }] : []),
    afterCommit: async () => {},
    async acceptCommit({ id }) {
      if (isInPlace) moveBranch(world, id, checkpoint.data.inFlight.build.taskId);
      base = id;
      tree.partial = [];
    },
    unstageWork: async () => Object.fromEntries(tree.partial.map((name) => [name, name])),
    moveWorkToRef: async () => tree.partial.splice(0).join() || null,
    keepAs: async (_, ref) => ref,
    restore: async (ref) => tree.partial.push(ref) && [],
    hasUsersCommitsSince: async () => world.chance(0.1),
    async moveTo(commit, onConflict) {
      await world.dawdle();
      const conflicts = commit !== baseNow() && tree.partial.length > 0 && world.chance(0.1) ? ['file'] : [];
      if (conflicts.length === 0 || onConflict === 'mark') base = commit;
      return conflicts;
    },
  };
  const verifier = {
    recordLanding: () => ({ checked: true, skipped: false }),
    checks: { commands: [], addedBy: () => [] },
    checksFoundIn: () => [],
    hasChecksFor: () => true,
    async verify(change, _, signal) {
      await world.dawdle();
      if (signal.aborted || workIn(change.tree).some((name) => name.endsWith('!')))
        return { ...failure('red', '', 'check'), command: 'test', obstacle: null };
      world.passed.add(change.tree);
      return null;
    },
  };
  const worker = {
    workspace,
    verifier,
    planCopy: isInPlace ? backlog.usersCopy : new PlanCopy(fileOf(tree), backlog.plan),
    reviewer: { gateFor: () => async () => null, reviewRun: async () => [] },

    catchUp: () => workspace.moveTo(world.tip, 'mark'),
    checkBaseline: async () => null,
  };
  return { worker, tree };
}
