import type { Setup } from '../../../config/setup.ts';
import type { Engine } from '../../../engines/engine.ts';
import { UNKNOWN_USAGE } from '../../../engines/usage.ts';
import { inspectInstallation } from '../../../engines/version.ts';
import { EXIT, throwIfAny, UserError } from '../../../errors.ts';
import { joined, listed } from '../../../formats/wording.ts';
import { mcpLines } from '../../../journal/headlines.ts';
import type { Access } from '../../../kernel/agent.ts';
import { agentOf } from '../../../run/agents/agent.ts';
import {
  engineContext,
  preflightEngines,
  type ResolvedEngine,
  resolveEngines,
  resolveReviewEngine,
} from '../../../run/agents/engines.ts';
import { mcpOverview } from '../../../run/agents/mcp-servers.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok } from './finding.ts';

const START_TIMEOUT_MS = 120_000;
const NO_LIMITS = { usd: null, tokens: null, until: null };

export async function diagnoseEngines({ setup, workspace, warnings }: DoctorContext): Promise<Finding> {
  const reviewer = await resolveReviewEngine(setup());
  const all = [...(await resolveEngines(setup())), ...(reviewer ? [reviewer] : [])];
  await preflightEngines(all, setup());
  const found = [...warnings(), ...unknownServers(all, setup())];
  const distinct = all.filter(({ engine }, at) => all.findIndex((other) => other.engine.name === engine.name) === at);
  const details: string[] = [];
  const updates: string[] = [];
  // They take turns, since two starts of OpenCode can clash over its database.
  for (const resolved of distinct) {
    const { engine } = resolved;
    const { version, broken, tooOld } = await inspectInstallation(engine, engineContext(setup()));
    throwIfAny(broken);
    const rehearses = engine.absentSession !== undefined && !setup().flags.dryRun;
    if (rehearses) await rehearse(resolved, await workspace());
    const name = `${engine.name} ${version ?? `(${engine.note ?? 'version unknown'})`}`;
    details.push(
      joined(', ', [name, await requireLogin(engine, setup()), rehearses && 'starts as a build would start it']),
    );
    if (tooOld) found.push(tooOld.message);
    if (tooOld) updates.push(tooOld.fix);
  }
  const servers = mcpOverview(all);
  const detail = [...details, ...(servers ? mcpLines(servers) : []), ...found].join('\n');
  return found.length > 0 ? { status: 'warning', detail, fix: updates.join('\n') || null } : ok(detail);
}

async function requireLogin(engine: Engine, setup: Setup): Promise<string> {
  const { state, detail } = await engine.loginState(engineContext(setup));
  if (state === 'out') throw new UserError(`${engine.name}: ${detail}.`, `Run: ${engine.login}`, EXIT.failed);
  return detail;
}

/** Starts the engine as a builder and as a reviewer, to resume a session that does not exist. That costs nothing. */
async function rehearse(resolved: ResolvedEngine, workspace: Workspace): Promise<void> {
  const { name, absentSession } = resolved.engine;
  if (!absentSession) return;
  const { signal } = workspace.setup;
  const agent = agentOf(resolved, workspace, { timeoutMs: START_TIMEOUT_MS });
  const resume = { engine: name, id: absentSession.id, spent: UNKNOWN_USAGE };
  const roles: Record<string, Access> = {
    build: { kind: 'project', readOnly: workspace.readOnly },
    review: { kind: 'read' },
  };
  for (const [role, access] of Object.entries(roles)) {
    const { failure } = await agent.run({ role, access, resume, prompt: 'Do nothing.' }, NO_LIMITS, signal);
    if (!failure || signal.aborted || absentSession.answer.test(failure.message)) continue;
    const fix = failure.fix ?? `Fix what it reports. To see the command: vralphy doctor --check engines --verbose`;
    throw new UserError(`${name} does not start for a ${role}: ${failure.message}`, fix, EXIT.failed);
  }
}

function unknownServers(engines: readonly ResolvedEngine[], { settings }: Setup): string[] {
  const known = engines.flatMap(({ mcpServers }) => mcpServers.map(({ name }) => name));
  const unknown = settings.mcpServers.filter((name) => !known.includes(name));
  return unknown.length > 0 ? [`"mcpServers" names ${listed(unknown)}, which no engine's settings turn on.`] : [];
}
