import { join } from 'shlex';
import type { Setup } from '../../config/setup.ts';
import { customEngine, engineForCommand } from '../../engines/custom/custom.ts';
import type { Engine } from '../../engines/engine.ts';
import type { CallOptions } from '../../kernel/agent.ts';
import type { EnginePool } from '../../kernel/engine-pool.ts';
import type { Meter } from '../../kernel/meter.ts';
import type { Agent } from '../../kernel/ports.ts';
import { agentOf } from '../../run/agents/agent.ts';
import {
  type EngineList,
  knownEngines,
  preflightEngines,
  type ResolvedEngine,
  resolveEngine,
  resolveEngines,
  unsupportedOptions,
} from '../../run/agents/engines.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
import type { Path } from './collection/layer.ts';
import type { Backend, Hat } from './collection/model.ts';
import { aggregatorOf } from './collection/topics.ts';
import type { LoadedHats } from './load.ts';
import { roleOf } from './workflow/event-queue.ts';

/** The engine that runs a hat's turns, and its options. */
interface HatEngine {
  resolved: ResolvedEngine;
  options: Pick<CallOptions, 'extraArgs' | 'deniedTools'>;
  timeoutMs: number;
}

export interface HatEngines {
  engines: EngineList;
  engineOf: (role: string) => HatEngine;
}

/** Resolves an engine for the coordinator and for each hat, and warns of options that those engines do not support. */
export async function resolveHatEngines({ collection, placeOf }: LoadedHats, setup: Setup): Promise<HatEngines> {
  const warn = (path: Path, text: string) => setup.view.say('warning', `${placeOf(path)}: ${text}`);
  const engineAt = (path: Path, backend: Backend) => {
    const engine = engineFor(backend, setup);
    if (!engine && backend.name)
      warn(path, `the backend ${backend.name} is ignored: no engine has that name, so the run's own is used.`);
    return engine;
  };

  const { backend, hats } = collection;
  const inFile = isFromCommandLine(setup, 'engine') ? null : engineAt(['cli', 'backend'], backend);
  // Models in vralphy's config were chosen for the engine that it names.
  const keepsModels = !inFile || inFile.name === setup.settings.engine || isFromCommandLine(setup, 'planningModel');
  const settings = keepsModels
    ? setup.settings
    : { ...setup.settings, planningModel: undefined, executorModel: undefined };
  const engines = await resolveEngines({ ...setup, settings, engine: setup.engine ?? inFile ?? undefined });
  const [main] = engines;
  const mainArgs = argsFor(backend, main, inFile);
  if (backend.args.length > 0 && mainArgs.length === 0 && !inFile)
    warn(['cli', 'args'], `cli.args is ignored: it is not meant for ${main.engine.name}.`);
  const coordinator: HatEngine = {
    resolved: main,
    options: { extraArgs: mainArgs },
    timeoutMs: setup.settings.timeout,
  };

  const byRole = new Map<string, HatEngine>();
  for (const hat of hats) {
    const engine = engineAt(['hats', hat.id, 'backend'], hat.backend);
    const isMain = !engine || (!hat.backend.command && engine.name === main.engine.name);
    const resolved = isMain ? main : await resolveEngine(engine, {}, setup);
    const inherited = hat.backend.name || hat.backend.command ? [] : mainArgs;
    const options = {
      extraArgs: [...inherited, ...argsFor(hat.backend, resolved, engine)],
      deniedTools: hat.deniedTools,
    };
    for (const lack of unsupportedOptions(resolved, options)) warn(['hats', hat.id], `for ${hat.id}, ${lack}`);
    byRole.set(roleOf(hat), { resolved, options, timeoutMs: timeoutOf(hat, hats) ?? coordinator.timeoutMs });
  }
  await preflightEngines([...new Set([...engines, ...[...byRole.values()].map(({ resolved }) => resolved)])], setup);
  return { engines, engineOf: (role) => byRole.get(role) ?? coordinator };
}

/** One pool for the whole run. Its first slot is taken by the engine of whichever hat has the turn. */
export function enginePoolOfHats(
  { engines, engineOf }: HatEngines,
  workspace: FolderWorkspace,
  meter: Meter,
): EnginePool {
  const { run, verifier } = workspace;
  return run.createPool(engines, meter, (inSlot): Agent => {
    let lastUsed = inSlot;
    return {
      /** The pool names the engine when it reports a failed call. */
      get label() {
        return lastUsed.label;
      },
      run(request, remaining, signal) {
        const own = engineOf(request.role);
        // Arguments are written for one engine, and would break a fallback.
        const fallback = { resolved: inSlot, options: { deniedTools: own.options.deniedTools } };
        const { resolved, options } = inSlot === engines[0] ? own : fallback;
        lastUsed = resolved;
        const journal = run.journalOf(request.worker);
        const agent = agentOf(resolved, workspace, { verifier, timeoutMs: own.timeoutMs, journal });
        return agent.run({ ...request, ...options }, remaining, signal);
      },
    };
  });
}

export function isFromCommandLine({ config }: Setup, key: keyof Setup['settings']): boolean {
  return /^(--|VRALPHY_)/.test(config.origins[key]);
}

/** `null` where the backend names no engine that is known. */
function engineFor({ name, command, args, promptFlag }: Backend, setup: Setup): Engine | null {
  if (command && name && name !== 'custom') return engineForCommand([command, ...args]);
  if (command) {
    if (promptFlag === null) return engineForCommand([command, ...args]);
    const template = `${join([command, ...args, ...(promptFlag ? [promptFlag] : [])])} {prompt}`;
    return customEngine({ name: command, template, shell: false });
  }
  return knownEngines(setup).find((engine) => engine.name === name?.toLowerCase()) ?? null;
}

/** A backend's arguments, unless its command holds them already or they were written for another engine. */
function argsFor({ name, command, args }: Backend, resolved: ResolvedEngine, engine: Engine | null): string[] {
  const fits = engine !== null || name === null || name === resolved.engine.name;
  return fits && !command ? args : [];
}

/** A hat's own limit or, for one that runs in waves, that of the hat which aggregates its results. */
function timeoutOf(hat: Hat, hats: readonly Hat[]): number | null {
  const aggregator = hat.concurrency > 1 ? aggregatorOf(hat, hats) : null;
  const seconds = hat.timeoutSeconds ?? aggregator?.aggregate?.timeoutSeconds;
  return seconds ? seconds * 1000 : null;
}
