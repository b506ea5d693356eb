import { join } from 'shlex';
import type { Setup } from '../../config/setup.ts';
import type { Call } from '../../engines/engine.ts';
import { runEngine } from '../../engines/runner.ts';
import { gist } from '../../formats/wording.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Agent } from '../../kernel/ports.ts';
import { systemClock } from '../../system/clock.ts';
import type { Command, Environment } from '../../system/command.ts';
import type { Sandbox } from '../../system/sandbox/sandbox.ts';
import type { ResolvedEngine } from './engines.ts';

const LIVE_EVENT_GAP_MS = 1000;
const LIVE_EVENT_BURST = 10;

const SAID_CHARS = 600;

/** What an engine call is surrounded by. */
export interface AgentContext {
  journal: Journal;
  env(role: string, taskId?: string): Environment;
  logFile(name: string): string;
  sandbox: Sandbox | null;
  commandTimeoutMs(): number;
}

/** For an agent that may run nothing. */
export const NO_COMMANDS = { sandbox: null, commandTimeoutMs: () => 0 };

export function agentOf(resolved: ResolvedEngine, setup: Setup, context: AgentContext): Agent {
  const { engine, label } = resolved;
  const { journal, sandbox } = context;
  return {
    label,
    async run(request, remaining, signal) {
      const { role, access } = request;
      const call = callFor(resolved, request, setup, context, remaining);
      const wrap = async (command: Command) => {
        const writable = engine.stateFolders(call.env);
        if (access.kind === 'project')
          return sandbox?.wrap(command, { writable, readOnly: access.readOnly }) ?? command;
        return engine.ignoresAccess
          ? (await import('./restrict.ts')).fenceIn(command, access, writable, setup)
          : command;
      };
      const logFile = context.logFile(role);
      const deadline = abortAt(remaining.until);
      journal.record({ type: 'agent-started', role, agent: label, log: logFile });
      if (setup.flags.verbose) setup.view.say('note', setup.redact(commandLine(resolved, call)));
      const result = await runEngine(engine, call, {
        prompt: setup.redact(request.prompt),
        logFile,
        redact: setup.redact,
        timeoutMs: setup.settings.timeout,
        idleMs: setup.settings.idleTimeout,
        signal: AbortSignal.any([signal, deadline.signal]),
        wrap,
        onActivity: spaced((text: string) => journal.record({ type: 'activity', text })),
        onUsage: spaced((soFar) => journal.record({ type: 'usage', soFar })),
      }).finally(() => deadline.abort());
      const said = gist(setup.redact(result.text), SAID_CHARS);
      const { usage, failure } = result;
      journal.record({ type: 'agent-finished', role, agent: label, usage, failure, said });
      return result;
    },
  };
}

/** What `--dry-run` prints in place of a call. */
export function describeCall(
  resolved: ResolvedEngine,
  request: AgentRequest,
  setup: Setup,
  context: Pick<AgentContext, 'sandbox' | 'commandTimeoutMs'>,
): string {
  const remaining = { usd: setup.settings.budget ?? null, tokens: setup.settings.maxTokens ?? null };
  const call = callFor(resolved, request, setup, { ...context, env: () => setup.env }, remaining);
  const where = `in ${setup.root}${call.confined ? ', inside the sandbox' : ''}`;
  const how = resolved.engine.invocation(call, '').input === null ? '' : ' on stdin';
  return setup.redact(
    `Would run, ${where}:\n\n${commandLine(resolved, call)}\n\nWith this brief${how}:\n\n${request.prompt}`,
  );
}

export function shellLine(program: string, { args, env }: { args: string[]; env: Environment }): string {
  const assignments = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${join([value])}`,
  );
  return [...assignments, join([program, ...args])].join(' ');
}

function commandLine({ engine }: ResolvedEngine, call: Call): string {
  const invocation = engine.invocation(call, '{prompt}');
  return shellLine(invocation.program ?? engine.program, invocation);
}

function callFor(
  { engine, models }: ResolvedEngine,
  { role, taskId, resume, ...options }: AgentRequest,
  setup: Setup,
  context: Pick<AgentContext, 'env' | 'sandbox' | 'commandTimeoutMs'>,
  remaining: Call['remaining'],
): Call {
  return {
    ...options,
    cwd: setup.root,
    env: { ...context.env(role, taskId), ...options.extraEnv },
    resume: resume?.engine === engine.name ? resume : undefined,
    models,
    confined: context.sandbox !== null && options.access.kind === 'project',
    commandTimeoutMs: context.commandTimeoutMs(),
    remaining,
  };
}

function abortAt(epochMs: number | null): AbortController {
  const controller = new AbortController();
  if (epochMs !== null) void systemClock.sleepUntil(epochMs, controller.signal).then(() => controller.abort());
  return controller;
}

/** A flood of engine events must not become a flood in the journal. */
function spaced<Value>(report: (value: Value) => void): (value: Value) => void {
  let allowance = LIVE_EVENT_BURST;
  let lastAt = performance.now();
  return (value) => {
    const now = performance.now();
    allowance = Math.min(LIVE_EVENT_BURST, allowance + (now - lastAt) / LIVE_EVENT_GAP_MS);
    lastAt = now;
    if (allowance < 1) return;
    allowance--;
    report(value);
  };
}
