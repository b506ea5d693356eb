import { join } from 'shlex';
import type { Setup } from '../../config/setup.ts';
import type { Call } from '../../engines/engine.ts';
import { runEngine } from '../../engines/runner.ts';
import { gist, listed } from '../../formats/wording.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { EXAM_ROLE } from '../../kernel/exams.ts';
import type { Agent } from '../../kernel/ports.ts';
import { systemClock } from '../../system/clock.ts';
import type { Environment } from '../../system/command.ts';
import type { Sandbox } from '../../system/sandbox/sandbox.ts';
import { confine } from './confine.ts';
import type { ResolvedEngine } from './engines.ts';

const LIVE_EVENT_GAP_MS = 1000;
const LIVE_EVENT_BURST = 10;

const SAID_CHARS = 600;

/** Where an agent works: a workspace, or the project itself for a single call outside a run. */
export interface AgentPlace {
  setup: Setup;
  journal: Journal;
  env(role: string, taskId?: string): Environment;
  logFile(name: string): string;
  confinement(): Promise<{ sandbox: Sandbox | null }>;
}

interface AgentOptions {
  /** Gives how long the agent's own shell commands may run, which grows as checks are timed. Absent if it runs none. */
  verifier?: { readonly commandTimeoutMs: number };
  /** Overrides the timeout in the settings. */
  timeoutMs?: number;
  /** Overrides the journal of the place where it works. */
  journal?: Journal;
}

/** Wraps an engine as the kernel's `Agent`. Each call is confined, timed, logged and journalled. */
export function agentOf(resolved: ResolvedEngine, place: AgentPlace, options: AgentOptions = {}): Agent {
  const { engine, label } = resolved;
  const { setup } = place;
  const { journal = place.journal, timeoutMs = setup.settings.timeout } = options;
  return {
    label,
    async run(request, remaining, signal) {
      const { role } = request;
      await setup.secrets.reread(setup);
      const { call, wrap } = await confine(engine, await callFor(resolved, request, place, options, remaining), place);
      const logFile = place.logFile(role);
      const deadline = abortAt(remaining.until);
      journal.record({ type: 'agent-started', role, agent: label, log: logFile });
      if (setup.flags.verbose) setup.view.say('note', setup.redact(commandLine(resolved, call)));

      const result = await runEngine(engine, call, {
        prompt: setup.redact(request.prompt),
        logFile,
        redact: setup.redact,
        timeoutMs,
        idleMs: setup.settings.idleTimeout,
        signal: AbortSignal.any([signal, deadline.signal]),
        wrap: async (command) => wrap(command),
        onActivity: throttled((text: string) => journal.record({ type: 'activity', text })),
        onUsage: throttled((soFar) => journal.record({ type: 'usage', soFar })),
      }).finally(() => deadline.abort());
      // The agent may have written a secret file, and may quote it in its last message or in the plan.
      await setup.secrets.reread(setup);

      const said = gist(setup.redact(result.text), SAID_CHARS);
      const { usage, failure } = result;
      journal.record({ type: 'agent-finished', role, agent: label, usage, failure, said });
      // An agent that may write little or nothing is expected to be refused.
      if (request.access.kind === 'project' && result.denied.length > 0) {
        const who = request.taskId ? `The agent on ${request.taskId}` : `The ${role} agent`;
        warn(journal, `${who} was refused by ${engine.name}: ${gist(listed(result.denied, 5), 400)}`);
      }
      return result;
    },
  };
}

/** What `--dry-run` prints in place of a call. `relocate` is for one that would be made in a worktree of `place`. */
export async function describeCall(
  resolved: ResolvedEngine,
  request: AgentRequest,
  place: AgentPlace,
  { relocate, ...options }: AgentOptions & { relocate?: (path: string) => string } = {},
): Promise<string> {
  const { settings, redact } = place.setup;
  const remaining = { usd: settings.budget ?? null, tokens: settings.maxTokens ?? null };
  const here = await confine(resolved.engine, await callFor(resolved, request, place, options, remaining), place);
  const call = relocate ? relocated(here.call, relocate) : here.call;
  const where = `in ${call.cwd}${call.confined ? ', inside the sandbox' : ''}`;
  const how = resolved.engine.invocation(call, '').input === null ? '' : ' on stdin';
  return redact(
    `Would run, ${where}:\n\n${commandLine(resolved, call)}\n\nWith this brief${how}:\n\n${request.prompt}`,
  );
}

function relocated({ cwd, access, ...rest }: Call, relocate: (path: string) => string): Call {
  const moved = access.kind === 'project' ? { ...access, readOnly: access.readOnly.map(relocate) } : access;
  return { ...rest, cwd: relocate(cwd), access: moved };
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

async function callFor(
  { engine, models, version, lacksOwnSandbox, mcpServers }: ResolvedEngine,
  { role, taskId, resume, ...request }: AgentRequest,
  place: AgentPlace,
  { verifier }: AgentOptions,
  remaining: Call['remaining'],
): Promise<Call> {
  const editsProject = request.access.kind === 'project';
  // Those who judge the work, or only plan it, get nothing that could change the world outside the repository.
  const usesServers = editsProject && role !== EXAM_ROLE;
  return {
    ...request,
    cwd: place.setup.root,
    env: { ...place.env(role, taskId), ...request.extraEnv },
    resume: resume?.engine === engine.name ? resume : undefined,
    models,
    version,
    confined: editsProject && (await place.confinement()).sandbox !== null,
    // An agent that is to write little or nothing keeps the engine's sandbox wherever that works.
    skipsOwnSandbox: place.setup.settings.sandbox === 'off' && (editsProject || lacksOwnSandbox),
    mcpServers: usesServers ? mcpServers : mcpServers.map(({ name }) => ({ name, tools: [] })),
    commandTimeoutMs: verifier?.commandTimeoutMs ?? 0,
    remaining,
  };
}

function abortAt(epochMs: number | null): AbortController {
  const controller = new AbortController();
  if (epochMs !== null) void systemClock.sleepUntil(epochMs, controller.signal).then(() => controller.abort());
  return controller;
}

/** A flood of engine events must not become a flood in the journal. */
function throttled<Value>(report: (value: Value) => void): (value: Value) => void {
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
