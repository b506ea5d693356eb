import * as z from 'zod';
import { movedTo } from '../../config/project.ts';
import { loadSetup } from '../../config/setup.ts';
import { controlRun } from '../../features/control/control-run.ts';
import { startRun } from '../../features/control/start-run.ts';
import { editPlan } from '../../features/tasks/edit.ts';
import { projectToAnswer } from '../../features/tasks/parked.ts';
import { NAME, tool } from './tool.ts';

const COUNT = z.int().min(1).max(999_999_999).optional();
const NAMES = z.array(NAME).min(1).max(200).optional();
const TEXT = z.string().min(1).max(10_000);
const LIVE_RUN = NAME.optional().describe('Which run, where several are live.');
const LIMITS = {
  budget: z.number().positive().optional().describe('Stop once this many dollars are spent.'),
  maxTokens: COUNT.describe('Stop once this many tokens are used.'),
  maxUsage: z
    .union([z.number(), NAME])
    .optional()
    .describe("Wait for the reset once this share of a subscription's window is used, such as 80%."),
  until: NAME.optional().describe('Stop at this local time, such as 07:00.'),
  engine: NAME.optional().describe('In place of the configured engine.'),
};

const startsRun = (name: string, description: string) => ({
  name,
  description: `${description} It spends the user's money, and goes on in the background: follow it with events.`,
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
});

const controlsRun = (name: string, description: string, { idempotentHint = false, destructiveHint = false } = {}) => ({
  name,
  description,
  annotations: { readOnlyHint: false, destructiveHint, idempotentHint, openWorldHint: false },
});

export const ACTION_TOOLS = [
  tool(
    startsRun('start_plan', 'Start a run that turns the specs into tasks.'),
    { passes: COUNT.describe('The most passes to make. 3 by default.'), ...LIMITS },
    (session, { passes, ...flags }) => startRun(session, ['plan', passes], flags),
  ),
  tool(
    startsRun('start_build', 'Start a run that builds the open tasks, and commits each once the checks pass.'),
    {
      attempts: COUNT.describe('The most attempts to make. No limit by default.'),
      tasks: NAMES.describe('Only these ids, and the tasks that they wait for.'),
      specs: NAMES.describe('Only the tasks of these specs, and those that they wait for.'),
      parallel: COUNT.describe('How many tasks to build side by side.'),
      worktree: z.boolean().optional().describe('Build on a new branch, in a separate worktree.'),
      ...LIMITS,
    },
    (session, { attempts, tasks, specs, ...flags }) =>
      startRun(session, ['build', attempts], { ...flags, task: tasks, spec: specs }),
  ),
  tool(
    startsRun(
      'start_verify',
      'Start a run that writes the missing exams of the specs, runs them all, and builds nothing.',
    ),
    {
      spec: NAME.optional().describe('Only the spec with this path or name.'),
      ai: z.boolean().default(true).describe('With false it runs only the exams that exist, and spends nothing.'),
      ...LIMITS,
    },
    (session, { spec, ai, ...flags }) => startRun(session, ['verify', spec], { ...flags, noAi: !ai }),
  ),
  tool(
    controlsRun(
      'answer',
      "Give the user's answer to an agent that is waiting for one, or to a parked task, which reopens.",
    ),
    {
      id: NAME.describe('The id of the task, or an askId from status.'),
      text: TEXT,
      run: NAME.optional().describe("Answer in this run's plan. By default, where the task is parked."),
    },
    (session, { id, text, run }) => {
      const setup = loadSetup(movedTo(session, projectToAnswer(session, id, run)));
      return editPlan(setup, { verb: 'answer', task: id, text }, 'mcp');
    },
  ),
  tool(
    controlsRun('steer', "Put some guidance in the live run's next brief."),
    { text: TEXT, keep: z.boolean().default(false).describe('Put it in every brief of this run.'), run: LIVE_RUN },
    (session, { run, ...message }) => controlRun(session, { kind: 'steer', ...message }, run),
  ),
  tool(
    controlsRun('pause', 'Let the live run finish its current attempt, and start nothing new.', {
      idempotentHint: true,
    }),
    { run: LIVE_RUN },
    (session, { run }) => controlRun(session, { kind: 'pause' }, run),
  ),
  tool(
    controlsRun('resume', 'Let a paused run go on.', { idempotentHint: true }),
    { run: LIVE_RUN },
    (session, { run }) => controlRun(session, { kind: 'resume' }, run),
  ),
  tool(
    controlsRun('stop', 'End the live run after the current task.', { idempotentHint: true, destructiveHint: true }),
    { now: z.boolean().default(false).describe('End it at once. Its partial work is kept.'), run: LIVE_RUN },
    (session, { now, run }) => controlRun(session, { kind: 'stop', now }, run),
  ),
];
