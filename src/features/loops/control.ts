import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from '../../config/session.ts';
import { loadSetup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import type { Loop } from '../../journal/loop-record.ts';
import { toResume } from '../../journal/status.ts';
import type { Stop } from '../../kernel/stop.ts';
import { Run } from '../../run/run.ts';
import { isAlive } from '../../system/identity.ts';
import { sendSignal } from '../../system/processes/table.ts';
import { runInteractive } from '../../system/terminal.ts';
import { openCheckout } from '../../workspace/checkout.ts';
import { build } from '../build/build.ts';
import { runLoopIn } from '../build/in-worktree.ts';
import { type Loops, loopProcess, loopsAt, requireIdle, requireWorktree } from './state.ts';

const POLL_MS = 50;

/** Asks the loop's process to stop, and waits until it has. */
export async function stopLoop(session: Session, name: string | undefined, isForced: boolean): Promise<void> {
  const { view, signal, flags } = session;
  const loops = loopsAt(session);
  const loop = name === undefined ? onlyRunning(loops) : loops.find(name);
  const runner = loopProcess(loops, loop);
  if (!runner) return view.say('result', `The loop ${loop.id} is not running.`);
  if (flags.dryRun) return view.say('result', `would stop  ${loop.id} (process ${runner.pid})`);
  sendSignal(runner.pid, isForced ? 'SIGKILL' : 'SIGTERM');
  while (isAlive(runner) && !signal.aborted) await sleep(POLL_MS);
  if (!signal.aborted) view.say('result', `Stopped ${loop.id}. ${toResume(loop.id).sentence}`);
}

function onlyRunning(loops: Loops): Loop {
  const [loop, ...more] = loops.all().filter((one) => loopProcess(loops, one));
  if (loop && more.length === 0) return loop;
  if (!loop) throw new UserError('No loop is running.', 'vralphy loops shows the state of each.');
  throw new UserError('Several loops are running.', 'Name one. vralphy loops lists them.');
}

/** Resumes with the options that the loop was started with. Flags and variables given now override them. */
export async function resumeLoop(session: Session, name: string, trustChanges: boolean): Promise<Stop> {
  const loops = loopsAt(session);
  const loop = loops.find(name);
  const root = requireWorktree(loop);
  requireIdle(loops, loop);
  const { options, flags, variables } = loop.invocation;
  const resumed = {
    ...session,
    flags: { ...flags, ...session.flags, plan: flags.plan ?? LAYOUT.plan },
    env: { ...variables, ...session.env },
  };
  const buildThere = () => build({ ...resumed, cwd: root, dialogue: null }, { ...options, trustChanges });
  if (session.flags.dryRun) return buildThere();
  return runLoopIn(await openCheckout(new Run(loadSetup(resumed))), loops, loop, buildThere);
}

/** Opens the user's shell in the worktree, and gives its exit status. */
export function attachLoop(session: Pick<Session, 'cwd' | 'env' | 'view'>, name: string): Promise<number> {
  const { env, view } = session;
  const loops = loopsAt(session);
  const loop = loops.find(name);
  const cwd = requireWorktree(loop);
  if (loopProcess(loops, loop))
    view.say('warning', 'The loop is running, and treats any change here as the work of its task.');
  view.say('note', `You are in ${cwd}, on the branch ${loop.branch}. To leave: exit`);
  return runInteractive({ file: env.SHELL || env.ComSpec || '/bin/sh', args: [], cwd, env });
}
