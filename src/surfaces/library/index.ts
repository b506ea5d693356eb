import { UserError } from '../../errors.ts';
import { build as runBuild } from '../../features/build/build.ts';
import { verify as runVerify } from '../../features/exam/verify.ts';
import { runHats } from '../../features/hats/run.ts';
import { plan as runPlan } from '../../features/planning/plan.ts';
import { runPrompt } from '../../features/prompt/run.ts';
import type { EngineDefinition } from '../../formats/command-template/definition.ts';
import { Handle, type Job } from './handle.ts';
import { checkedDefinition } from './options.ts';
import type {
  BuildOptions,
  HatsOptions,
  Options,
  PlanOptions,
  PromptOptions,
  RunHandle,
  RunOptions,
  VerifyOptions,
} from './types.ts';

export type * from './types.ts';
export type { EngineDefinition };
export { UserError };

const FREE_RUN_OPTIONS = ['hats', 'prompt', 'maxIterations', 'checks'];
const PROMPT_OPTIONS: (keyof PromptOptions)[] = [
  'target',
  'args',
  'runs',
  'untilGreen',
  'stopPattern',
  'stopScript',
  'onError',
  'maxAttempts',
  'retryBase',
  'retryCap',
  'delay',
  'commit',
  'commitMessage',
  'name',
  'sharedContext',
  'permissionMode',
  'logDir',
  'logsDir',
];

const engines = new Map<string, EngineDefinition>();

/** Lets the options of later runs name this engine. */
export function registerEngine(definition: EngineDefinition): void {
  const checked = checkedDefinition(definition);
  engines.set(checked.name, checked);
}

/** Turns the specs into tasks. */
export function plan(options: PlanOptions = {}): RunHandle {
  return start(options, ['passes'], (session) => runPlan(session, countOf('passes', options.passes)));
}

/** Builds, verifies and commits each task of the plan. */
export function build(options: BuildOptions = {}): RunHandle {
  const { attempts, tasks, specs, branch, worktree, pr, acceptFailures, trustChanges } = options;
  const request = { attempts, tasks, specs, branch, worktree, pr, acceptFailures, trustChanges };
  return start(options, Object.keys(request), (session) =>
    runBuild(session, { ...request, attempts: countOf('attempts', attempts) ?? null }),
  );
}

/** Writes the exams that are missing, and runs them all on the last commit. It builds nothing. */
export function verify(options: VerifyOptions = {}): RunHandle {
  const { spec, ai } = options;
  return start(options, ['spec', 'ai'], (session) => runVerify(session, { spec, ai }));
}

/** Runs a prompt or a RALPH.md in a loop or, with `hats`, a team of roles. */
export function run(options: RunOptions): RunHandle {
  return options.hats === undefined ? promptRun(options) : hatsRun(options);
}

function promptRun(options: PromptOptions): RunHandle {
  const { target, args = {}, checks } = options;
  return start(options, [...FREE_RUN_OPTIONS, ...PROMPT_OPTIONS], (session) => {
    const named = new Map(Object.entries(args).map(([name, value]) => [name, String(value)]));
    const words = { positional: target === undefined ? [] : [target], named, flags: {} };
    const flags = { ...session.flags, check: checks };
    return runPrompt({ ...session, flags }, { args: words, flagNames: [], stdin: () => null });
  });
}

function hatsRun(options: HatsOptions): RunHandle {
  const { hats, configs = [], prompt, checks, maxIterations, continue: continues } = options;
  return start(options, [...FREE_RUN_OPTIONS, 'configs', 'continue'], (session) => {
    const request = { hats, configs, prompt, checks, continues, maxTurns: countOf('maxIterations', maxIterations) };
    return runHats(session, request);
  });
}

function start(options: Options, takes: Job['takes'], work: Job['work']): RunHandle {
  return new Handle(options, { takes, work, engines: [...engines.values()] });
}

function countOf(name: string, count: number | undefined): number | undefined {
  if (count === undefined || (Number.isSafeInteger(count) && count > 0)) return count;
  throw new UserError(`${name} cannot be ${count}.`, 'It must be a whole number from 1 up.');
}
