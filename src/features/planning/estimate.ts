// What a build of the plan will take. Time and cost come only from this project's own past builds.

import { MOST_WORKERS } from '../../config/workers.ts';
import { dotted, duration, spending } from '../../formats/phrasing.ts';
import { counted, joined } from '../../formats/wording.ts';
import type { RunHistory } from '../../journal/history.ts';
import { INITIAL_STATE, plus, type Spending } from '../../kernel/state.ts';
import { dependantsIn, heldUpBy, isNamed } from '../../plan/order.ts';
import type { Plan } from '../../plan/parse.ts';

export interface PlanShape {
  /** The open tasks that wait for no parked one. */
  tasks: number;
  longestChain: number;
  /** The fewest that finish as soon as any number could, if all tasks take as long. */
  usefulWorkers: number;
  /** How many tasks long the build is, with this many workers. */
  rounds(workers: number): number;
}

/** The totals of past builds. Failed attempts count towards the tasks that landed or were parked. */
export interface PastBuilds {
  builds: number;
  tasks: { count: number; ms: number; spent: Spending };
  exams: { count: number; ms: number; spent: Spending };
}

export function shapeOf(plan: Plan): PlanShape {
  const all = dependantsIn(plan);
  const named = plan.tasks.filter(isNamed);
  const heldUp = new Set(named.flatMap(({ id, state }) => (state === 'blocked' ? heldUpBy(plan, id, all) : [])));
  const ids = named.flatMap(({ id, state }) => (state === 'open' && !heldUp.has(id) ? id : []));
  const dependants = new Map(ids.map((id) => [id, (all.get(id) ?? []).filter((one) => !heldUp.has(one))]));

  const inOrder = schedule(dependants, Infinity, () => 0);
  const chains = new Map<string, number>();
  for (const id of inOrder.flat().reverse())
    chains.set(id, 1 + (dependants.get(id) ?? []).reduce((most, one) => Math.max(most, chains.get(one) ?? 0), 0));
  const rounds = (workers: number) => schedule(dependants, workers, (id) => chains.get(id) ?? 0).length;
  const longestChain = inOrder.length;
  let usefulWorkers = Math.min(MOST_WORKERS, Math.ceil(ids.length / Math.max(1, longestChain)));
  while (usefulWorkers < MOST_WORKERS && rounds(usefulWorkers) > longestChain) usefulWorkers++;
  return { tasks: ids.length, longestChain, usefulWorkers, rounds };
}

/** The tasks of each round, if those with the longest chain behind them go first, as they do in a build. */
function schedule(dependants: Map<string, string[]>, workers: number, chainOf: (id: string) => number): string[][] {
  const waitsFor = new Map([...dependants.keys()].map((id) => [id, 0]));
  const wait = (id: string, change: number) => waitsFor.has(id) && waitsFor.set(id, (waitsFor.get(id) ?? 0) + change);
  for (const id of [...dependants.values()].flat()) wait(id, 1);
  const ready = [...waitsFor.keys()].filter((id) => waitsFor.get(id) === 0);
  const rounds: string[][] = [];
  while (ready.length > 0) {
    const round = ready.sort((a, b) => chainOf(b) - chainOf(a)).splice(0, workers);
    rounds.push(round);
    for (const id of round.flatMap((done) => dependants.get(done) ?? []))
      if (wait(id, -1) && waitsFor.get(id) === 0) ready.push(id);
  }
  return rounds;
}

export function totalsOf(histories: readonly RunHistory[]): PastBuilds {
  const none = () => ({ count: 0, ms: 0, spent: INITIAL_STATE.spent });
  const past = { builds: 0, tasks: none(), exams: none() };
  for (const { attempts, programs } of histories) {
    const ended = attempts.filter(({ outcome, parked }) => outcome?.type === 'landed' || parked).length;
    if (ended === 0) continue;
    past.builds++;
    past.tasks.count += ended;
    for (const { startedAt, endedAt } of attempts) past.tasks.ms += (endedAt ?? startedAt) - startedAt;
    for (const { start, end, endedAt, attempt, examined } of programs) {
      const total = examined ? past.exams : attempt && past.tasks;
      if (examined) past.exams.ms += (endedAt ?? start.at) - start.at;
      // A call that met a limit or a bad login did no work.
      if (!total || end?.type !== 'agent-finished' || (end.failure && !end.usage.tokens)) continue;
      if (examined) past.exams.count++;
      total.spent = plus(total.spent, end.usage);
    }
  }
  return past;
}

export interface Forecast {
  shape: PlanShape;
  /** The calls that are certain besides one for each task. */
  exams: number;
  reviews: number;
  /** As configured. */
  workers: number;
  past: PastBuilds;
}

export function estimateLines(forecast: Forecast): string[] {
  const { shape, exams, reviews, past } = forecast;
  const { tasks, longestChain, usefulWorkers } = shape;
  const calls = [
    counted(tasks, 'task'),
    exams > 0 && counted(exams, 'exam'),
    reviews > 0 && counted(reviews, 'review'),
  ];
  const flag = usefulWorkers > 1 ? ` (--parallel ${usefulWorkers})` : '';
  return [
    `A build takes ${counted(tasks + exams + reviews, 'call')} if nothing fails: ${joined(', ', calls)}.`,
    `The longest chain is ${counted(longestChain, 'task')}, and ${counted(usefulWorkers, 'worker is', 'workers are')} useful${flag}.`,
    past.builds > 0 ? likelyLine(forecast) : 'Time and cost are unknown until a build here has finished a task.',
  ];
}

function likelyLine({ shape, exams, workers, past }: Forecast): string {
  const examShare = past.exams.count > 0 ? exams / past.exams.count : 0;
  const sum = (key: keyof Spending) =>
    (past.tasks.spent[key] * shape.tasks) / past.tasks.count + past.exams.spent[key] * examShare;
  const spent = {
    usd: sum('usd'),
    tokens: sum('tokens'),
    calls: sum('calls'),
    callsWithoutCost: sum('callsWithoutCost'),
  };
  const timeWith = (count: number) => {
    const examsMs = (past.exams.ms * examShare) / Math.min(count, exams || 1);
    const ms = (past.tasks.ms / past.tasks.count) * shape.rounds(count) + examsMs;
    return `${duration(Math.max(ms, 1000))} with ${counted(count, 'worker')}`;
  };
  const times = [...new Set([Math.min(workers, shape.usefulWorkers), shape.usefulWorkers])].map(timeWith);
  const basis = `${counted(past.tasks.count, 'task')} in ${counted(past.builds, 'past build')}`;
  const lacks = exams > 0 && examShare === 0 ? ', exams aside' : '';
  const figures = dotted(times.join(' or '), spending(spent), counted(Math.round(spent.calls), 'call'));
  return `Likely, going by ${basis}${lacks}: ${figures}`;
}
