import type { Setup } from '../../config/setup.ts';
import { cursor } from '../../engines/cursor.ts';
import { customEngine } from '../../engines/custom/custom.ts';
import type { Engine, EngineChoice, EngineContext, McpServer, Models } from '../../engines/engine.ts';
import { howToInstall } from '../../engines/failures.ts';
import { withNamed } from '../../engines/mcp.ts';
import { locate } from '../../engines/query.ts';
import { ENGINES, engineNamed } from '../../engines/registry.ts';
import { inspectInstallation } from '../../engines/version.ts';
import { EXIT, UserError } from '../../errors.ts';
import { gist, joined } from '../../formats/wording.ts';
import type { CallOptions } from '../../kernel/agent.ts';
import { commandToAllowUserNamespaces } from '../../system/sandbox/user-namespaces.ts';

/** An engine with its models resolved. */
export interface ResolvedEngine {
  engine: Engine;
  models: Models;
  label: string;
  version: EngineContext['version'];
  /** Its own sandbox cannot start here, and the user has agreed to go without. */
  lacksOwnSandbox: boolean;
  mcpServers: McpServer[];
}

/** The first choice, then its fallbacks. */
export type EngineList = [ResolvedEngine, ...ResolvedEngine[]];

export function engineContext({ root, env, flags }: Setup): EngineContext {
  return { cwd: root, env, isDryRun: flags.dryRun };
}

export function isEngineInstalled(engine: Engine, { root, env }: Pick<Setup, 'root' | 'env'>): boolean {
  return locate(engine.program, { cwd: root, env }) !== null;
}

/** Every engine that can be named. One of the user's takes the place of a shipped one with its name. */
export function knownEngines({ settings, engines = [], root }: Setup): Engine[] {
  const all = [...ENGINES, cursor, ...[...settings.engines, ...engines].map((each) => customEngine(each, root))];
  return [...new Map(all.map((engine) => [engine.name, engine])).values()];
}

/** The engine that the settings name or, where they name none, the first that is installed. */
export function mainEngine(setup: Setup): Engine {
  if (setup.engine) return setup.engine;
  const named = engineNamed(setup.settings.engine, knownEngines(setup));
  if (setup.config.origins.engine !== 'default') return named;
  return [named, ...ENGINES].find((engine) => isEngineInstalled(engine, setup)) ?? named;
}

export function missingEngine(engine: Engine, setup: Setup): UserError | null {
  if (isEngineInstalled(engine, setup)) return null;
  const others = ENGINES.filter((other) => isEngineInstalled(other, setup)).map(({ name }) => `--engine ${name}`);
  return new UserError(
    `There is no "${engine.program}" on your PATH${engine.program === engine.name ? '' : `, which the engine ${engine.name} runs`}.`,
    `${howToInstall(engine)}${others.length > 0 ? `\nOr pass ${others.join(' or ')}.` : ''}`,
    EXIT.failed,
  );
}

export function resolveMainEngine(setup: Setup): Promise<ResolvedEngine> {
  const { planningModel, executorModel } = setup.settings;
  return resolveEngine(mainEngine(setup), { planningModel, executorModel }, setup);
}

export async function resolveEngines(setup: Setup): Promise<EngineList> {
  const engines: EngineList = [await resolveMainEngine(setup)];
  for (const { engine, ...choice } of setup.settings.fallback) {
    engines.push(await resolveEngine(engine, choice, setup));
  }
  return engines;
}

/** `null` when the engine that builds also reviews and examines. */
export async function resolveReviewEngine(setup: Setup): Promise<ResolvedEngine | null> {
  const { reviewEngine, review, exam } = setup.settings;
  if (!reviewEngine || (review === 'never' && !exam) || reviewEngine === mainEngine(setup).name) return null;
  return resolveEngine(reviewEngine, {}, setup);
}

/** Refuses a limit that one of the engines could not enforce, and shows the engines' warnings. */
export async function preflightEngines(resolvedEngines: readonly ResolvedEngine[], setup: Setup): Promise<void> {
  const { settings, config, env, view } = setup;
  const withoutCost = resolvedEngines.find(({ engine }) => !engine.reportsCost);
  const withoutTokens = resolvedEngines.find(({ engine }) => engine.hidesTokens);
  const hasTokenLimit = settings.maxTokens !== undefined;
  if (withoutCost && settings.budget !== undefined) {
    throw new UserError(
      `${withoutCost.engine.name} does not report cost, so the budget of $${settings.budget} (${config.origins.budget}) cannot be enforced.`,
      `Limit the run with ${withoutTokens ? '' : '--max-tokens or '}--until instead, or use another engine.`,
    );
  }
  if (withoutTokens && hasTokenLimit) {
    throw new UserError(
      `${withoutTokens.engine.name} does not report tokens, so the limit on them (${config.origins.maxTokens}) cannot be enforced.`,
      'Limit the run with --until instead, or use another engine.',
    );
  }
  if (settings.maxUsage !== undefined)
    for (const engine of new Set(resolvedEngines.map((one) => one.engine))) await requireUsageWindows(engine, setup);
  const warnings = resolvedEngines.flatMap(({ engine, models }) => [
    ...models.warnings,
    ...engine.startWarnings(env, { hasTokenLimit }),
  ]);
  for (const warning of new Set(warnings)) view.say('warning', warning);
}

async function requireUsageWindows(engine: Engine, setup: Setup): Promise<void> {
  const why = engine.whyNoUsageWindows
    ? await engine.whyNoUsageWindows(engineContext(setup))
    : 'does not report how much of a subscription is used';
  if (why === null) return;
  const others = [engine.reportsCost && '--budget', !engine.hidesTokens && '--max-tokens', '--until'];
  throw new UserError(
    `${engine.name} ${why}, so the limit on usage (${setup.config.origins.maxUsage}) cannot be enforced.`,
    `Limit the run with ${joined(' or ', others)} instead, or use Claude Code with a subscription.`,
  );
}

/** A sentence for each of these options that the engine does not support. */
export function unsupportedOptions(
  { engine }: ResolvedEngine,
  options: Omit<CallOptions, 'resume'> & { resume?: unknown },
): string[] {
  const { resume, permissionMode, extraArgs = [], deniedTools = [] } = options;
  const tools = deniedTools.filter((tool) => !engine.supports({ kind: 'deniedTool', tool }));
  return [
    resume && !engine.supports({ kind: 'resume' }) && 'cannot resume an earlier session, so each call starts afresh',
    permissionMode &&
      !engine.supports({ kind: 'permissionMode' }) &&
      `runs as its command says, not in ${permissionMode}`,
    extraArgs.length > 0 && !engine.supports({ kind: 'extraArgs' }) && `cannot be given ${extraArgs.join(' ')}`,
    tools.length > 0 && `cannot be kept from using ${tools.join(', ')}`,
  ].flatMap((lack) => (typeof lack === 'string' && lack ? `${engine.name} ${lack}.` : []));
}

/** Resolves the models of an engine, or of the one with that name. */
export async function resolveEngine(
  wanted: Engine | string,
  choice: EngineChoice,
  setup: Setup,
): Promise<ResolvedEngine> {
  const engine = typeof wanted === 'string' ? engineNamed(wanted, knownEngines(setup)) : wanted;
  const missing = missingEngine(engine, setup);
  if (missing && !setup.flags.dryRun) throw missing;
  if (missing) setup.view.say('warning', missing.message);
  const effort = setup.settings.reasoningEffort;
  const installed = engine.needsVersion ? await inspectInstallation(engine, engineContext(setup)) : null;
  const context = { ...engineContext(setup), version: installed?.version };
  const [models, sandboxFailure] = await Promise.all([
    engine.resolveModels({ ...choice, effort }, context),
    engine.tryOwnSandbox?.(context),
  ]);
  if (sandboxFailure) models.warnings.push(goOnWithoutOwnSandbox(engine, sandboxFailure, setup));
  if (setup.flags.verbose) setup.view.say('note', describeModels(engine, models));
  return {
    engine,
    models,
    label: [engine.name, models.planning].filter(Boolean).join('/'),
    version: context.version,
    lacksOwnSandbox: Boolean(sandboxFailure),
    mcpServers: withNamed(engine.mcpServers?.(context) ?? [], setup.settings.mcpServers),
  };
}

/** Returns the warning to go on with. Unless the user has turned sandboxes off, a real run is refused. */
function goOnWithoutOwnSandbox({ name }: Engine, cause: string, { settings, flags }: Setup): string {
  const problem = `${name} cannot start its sandbox here, so each of its commands would fail: ${gist(cause, 200)}`;
  if (settings.sandbox === 'off')
    return `${name} cannot start its sandbox here, so nothing keeps its planners and reviewers from writing files.`;
  if (flags.dryRun) return `A real run would stop here. ${problem}`;
  const command = commandToAllowUserNamespaces();
  const without = 'To go without a sandbox, pass --sandbox off.';
  throw new UserError(problem, command ? `Allow it with: ${command}\n${without}` : without);
}

/** The same models at the highest effort that the main one is known to have. */
export async function atHighestEffort(resolved: ResolvedEngine, setup: Setup): Promise<ResolvedEngine> {
  const { engine, models } = resolved;
  const choice = { planningModel: models.planning ?? undefined, effort: 'max' } as const;
  const highest = await engine.resolveModels(choice, { ...engineContext(setup), version: resolved.version });
  // Codex passes any level on, and a model that the engine does not list may refuse `max`.
  const isKnown = highest.planning !== null && (highest.effort !== 'max' || highest.warnings.length === 0);
  const fallback = ['xhigh', 'max'].includes(models.effort ?? '') ? models.effort : 'high';
  const executorEffort = models.executorEffort ?? models.effort ?? 'high';
  return { ...resolved, models: { ...models, effort: isKnown ? highest.effort : fallback, executorEffort } };
}

function describeModels({ name }: Engine, { planning, executor, effort }: Models): string {
  const parts = Object.entries({ 'main agent': planning, subagents: executor, effort });
  return `${name}: ${parts.map(([part, value]) => `${part} ${value ?? '(its default)'}`).join(', ')}`;
}
