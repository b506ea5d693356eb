// The real kernel, build workflow and merge queue, on a repository in memory with an agent that does anything at all.
// A tree is its work (`T3` is good, `T3!` breaks the checks) and its plan; a commit is its tree.

import { Backlog } from '../../src/features/build/backlog.ts';
import { PlanCopy } from '../../src/features/build/plan-copy.ts';
import { inPlace } from '../../src/features/build/ports.ts';
import { Build } from '../../src/features/build/workflow.ts';
import { EnginePool } from '../../src/kernel/engine-pool.ts';
import { runLoop } from '../../src/kernel/loop.ts';
import { Meter } from '../../src/kernel/meter.ts';
import { failure } from '../../src/kernel/ports.ts';
import { Lane } from '../../src/landing/lane.ts';
import { MergeQueue } from '../../src/landing/queue.ts';
import { parsePlan } from '../../src/plan/parse.ts';
import { sideBySide } from '../../src/run/side-by-side.ts';
import { fakeClock } from '../support/fake-clock.js';

const ENGINE_FAULTS = ['usage-limit', 'overload', 'no-start', 'context', 'refusal', 'crash', 'hang', 'login'];

const treeOf = (work, plan) => JSON.stringify({ work: [...new Set(work)].sort(), plan });
const workIn = (tree) => JSON.parse(tree).work;
const newCheckpoint = () => ({
  data: { inFlight: null, underway: null, shelved: [], highestId: 0 },
  save() {},
  saveSoon() {},
});
const fileOf = (holder) => ({
  read: () => holder.plan,
  write: (text) => (holder.plan = text),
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
  const queue = new MergeQueue();
  const posts = Array.from({ length: workers }, (_, index) =>
    post(world, { index, backlog, journal, queue: workers > 1 && queue }),
  );
  const clock = fakeClock(world.random);
  const meter = new Meter({ attempts, usd: null, tokens: null, until: null }, clock);
  const agent = { label: 'fake', run: (request) => misbehave(world, posts[request.worker].tree, request.taskId) };
  const pool = new EnginePool([agent], meter, { journal, clock });
  const commitPlan = async () => void (world.tip = treeOf(workIn(world.tip), world.plan));
  const build = new Build(posts[0].station, {
    ...shared,
    backlog,
    runId: 'run',
    commitPlan: () => queue.whenEmpty(commitPlan),
    commitAcceptedFailures: async () => {},
    commitLessons: async () => {},
  });
  const loops = posts.map(({ station }) => async (signal) => {
    const ending = await runLoop(build.workflowAt(station), { pool, meter, journal, landing: station.route }, signal);
    if (workers > 1) await build.retire(station);
    return ending;
  });
  return build.conclude(await sideBySide(loops, interrupt.signal), interrupt.signal);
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

function post(world, { index, backlog, journal, queue }) {
  const tree = queue ? { plan: world.plan, partial: [] } : world;
  let base = world.tip;
  const baseNow = () => (queue ? base : world.tip);
  const workspace = {
    branch: null,
    get base() {
      return baseNow();
    },
    set base(commit) {
      base = commit;
    },
    reclaim: () => world.dawdle().then(() => null),
    stage: async () => ({ tree: treeOf([...workIn(baseNow()), ...tree.partial], tree.plan), files: [] }),
    setAside: async () => Object.fromEntries(tree.partial.map((name) => [name, name])),
    discard: async () => tree.partial.splice(0).join() || null,
    restore: async (ref) => tree.partial.push(ref) && [],
    inspect: (look) => look(baseNow()),
    hasUsersCommitsSince: async () => world.chance(0.1),
    adoptBase: async (commit) => void (base = commit),
    async moveTo(commit, onConflict) {
      await world.dawdle();
      const conflicts = commit !== base && tree.partial.length > 0 && world.chance(0.1) ? ['file'] : [];
      if (conflicts.length === 0 || onConflict === 'mark') base = commit;
      return conflicts;
    },
  };
  const advance = (commit, id) => {
    world.landings.push({ id, commit, before: world.tip });
    world.tip = commit;
    world.plan = JSON.parse(commit).plan;
    tree.partial = [];
  };
  const commitLocally = {
    async land(change) {
      await world.dawdle();
      if (world.chance(0.05)) return failure('a hook refused');
      if (world.chance(0.1)) return { kind: 'rewritten' };
      if (!queue) advance(change.tree, change.taskId);
      base = change.tree;
      return { kind: 'landed', commit: change.tree, added: 0, removed: 0 };
    },
  };
  const trunk = {
    get tip() {
      return world.tip;
    },
    advance: (commit, id) => world.dawdle().then(() => advance(commit, id) ?? { kind: 'advanced' }),
    endAdvance() {},
  };
  const git = { run: async (args) => args.at(-1) };
  const parts = { queue, trunk, backlog, git, worktree: workspace, journal, commitLocally };
  const lane = queue && new Lane({ ...parts, keepReady: async () => null, strictness: () => '' });
  const verifier = {
    baseline: async () => null,
    landed: () => ({ checked: true, skipped: false }),
    hasChecksFor: () => true,
    async verify(change, _, signal) {
      await world.dawdle();
      if (signal.aborted || workIn(change.tree).some((name) => name.endsWith('!'))) return failure('red', '', 'check');
      world.passed.add(change.tree);
      return null;
    },
  };
  const station = {
    journal,
    workspace,
    verifier,
    checkpoint: queue ? newCheckpoint() : world.checkpoint,
    planCopy: queue ? new PlanCopy(fileOf(tree), backlog.plan) : backlog.real,
    route: lane || inPlace(commitLocally),
    reviewer: { gateFor: () => async () => null, reviewRun: async () => [] },
    firstGates: [],
    request: ({ id }) => ({ taskId: id, worker: index }),
  };
  return { station, tree };
}
