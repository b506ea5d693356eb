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
import { gathererOf } from './collection/flow.ts';
import type { Path } from './collection/layer.ts';
import type { Backend, Hat } from './collection/model.ts';
import type { LoadedHats } from './load.ts';
import { roleOf } from './workflow/event-queue.ts';

/** Who wears a hat, and on what terms. */
export interface Part {
  resolved: ResolvedEngine;
  options: Pick<CallOptions, 'extraArgs' | 'deniedTools'>;
  timeoutMs: number;
}

export interface Cast {
  engines: EngineList;
  partOf: (role: string) => Part;
}

/** Settles an engine for the coordinator and for each hat, and names what those engines cannot do. */
export async function castHats({ collection, placeOf }: LoadedHats, setup: Setup): Promise<Cast> {
  const warn = (path: Path, text: string) => setup.view.say('warning', `${placeOf(path)}: ${text}`);
  const engineAt = (path: Path, backend: Backend) => {
    const engine = engineFor(backend, setup);
    if (!engine && backend.name)
      warn(path, `the backend ${backend.name} is not honoured: no engine has that name, so the run's own is used.`);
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
    warn(['cli', 'args'], `cli.args is not honoured: it is not meant for ${main.engine.name}.`);
  const lead: Part = { resolved: main, options: { extraArgs: mainArgs }, timeoutMs: setup.settings.timeout };

  const parts = new Map<string, Part>();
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
    parts.set(roleOf(hat), { resolved, options, timeoutMs: timeoutOf(hat, hats) ?? lead.timeoutMs });
  }
  preflightEngines([...new Set([...engines, ...[...parts.values()].map(({ resolved }) => resolved)])], setup);
  return { engines, partOf: (role) => parts.get(role) ?? lead };
}

/** One pool for the whole run. Its first slot is taken by the engine of whichever hat has the turn. */
export function enginePoolOfHats({ engines, partOf }: Cast, workspace: FolderWorkspace, meter: Meter): EnginePool {
  const { run, verifier } = workspace;
  const slotFor = (inSlot: ResolvedEngine): Agent => ({
    label: inSlot.label,
    run(request, remaining, signal) {
      const part = partOf(request.role);
      // Arguments are written for one engine, and would stop a fallback.
      const standIn = { resolved: inSlot, options: { deniedTools: part.options.deniedTools } };
      const { resolved, options } = inSlot === engines[0] ? part : standIn;
      this.label = resolved.label;
      const { commandTimeoutMs } = verifier;
      const agent = agentOf(resolved, workspace, {
        commandTimeoutMs,
        timeoutMs: part.timeoutMs,
        journal: run.journalOf(request.worker),
      });
      return agent.run({ ...request, ...options }, remaining, signal);
    },
  });
  return run.createPool(engines, meter, slotFor);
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

/** A hat's own limit or, for one that runs side by side, that of the hat which gathers its results. */
function timeoutOf(hat: Hat, hats: readonly Hat[]): number | null {
  const gatherer = hat.concurrency > 1 ? gathererOf(hat, hats) : null;
  const seconds = hat.timeoutSeconds ?? gatherer?.aggregate?.timeoutSeconds;
  return seconds ? seconds * 1000 : null;
}
