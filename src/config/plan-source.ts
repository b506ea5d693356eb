// Which file is the plan, and whether vralphy may write more than ticks in it.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { bestEffort, UserError } from '../errors.ts';
import { parseJsonc } from '../formats/jsonc.ts';
import { FIX_PLAN_NAME, LAYOUT } from '../formats/layout.ts';
import { isOversize } from '../formats/limits.ts';
import { realPath } from '../system/sandbox/rules.ts';

export interface PlanSource {
  /** What commits, journals and `--plan` call it. That is its path, unless it is a fix's. */
  name: string;
  /** From the project's folder. */
  path: string;
  /** vralphy edits its `own` plan freely, and only ticks a `foreign` one. The plan of a `fix` is never committed. */
  kind: 'own' | 'foreign' | 'fix';
  /** Whether a command finds this plan only if it is given `--plan`. */
  needsFlag: boolean;
  /** The plan of a fix that has no record yet. */
  firstText?: string;
}

/** What a command was told. Either path may be relative to `cwd`. */
export interface PlanChoice {
  cwd?: string;
  plan?: string;
  config?: string;
}

/** vralphy starts each plan that it makes with such a comment. */
const OWN_MARK = /^\uFEFF?<!-- vralphy\b/m;

export function planSourceAt(root: string, { cwd = root, plan, config }: PlanChoice = {}): PlanSource {
  const usual = configuredPlan(root, config && resolve(cwd, config));
  const name = plan ? nameOf(root, cwd, plan) : nameOf(root, root, usual);
  const needsFlag = resolve(root, name) !== resolve(root, usual);
  if (FIX_PLAN_NAME.test(name)) return { name, path: LAYOUT.fixPlan, kind: 'fix', needsFlag };
  return { name, path: name, kind: isOwn(root, name) ? 'own' : 'foreign', needsFlag };
}

/** What a command has to be given as `--plan` to find this plan, if anything. */
export function flagOf({ name, needsFlag }: PlanSource): string | undefined {
  return needsFlag ? name : undefined;
}

/** A path that a message has printed is from the project's folder, and works from any folder inside it. */
function nameOf(root: string, cwd: string, given: string): string {
  if (FIX_PLAN_NAME.test(given)) return given;
  const typed = [resolve(cwd, given), resolve(root, given)].find((path) => existsSync(path)) ?? resolve(cwd, given);
  const list = join(typed, 'tasks.md');
  const file = existsSync(list) ? list : typed;
  // A link to the plan keeps its name, while links among the folders above it are followed, as for the project's.
  const name = relative(root, join(realPath(dirname(file)), basename(file)));
  const [first] = name.split(sep);
  if (first !== '..' && first !== '.git' && !/\p{Cc}/u.test(name)) return name.replaceAll(sep, '/') || '.';
  throw new UserError(
    `The plan ${given} is not among the files of the project in ${root}.`,
    'Its ticks are committed with the work, so run vralphy in the project that holds it, or copy it into this one.',
  );
}

/** This reads one key, so that a view works with a config that is otherwise broken. Loading the settings reports that. */
function configuredPlan(root: string, named: string | undefined): string {
  const places = named ? [named] : [LAYOUT.config, LAYOUT.legacyConfig].map((path) => join(root, path));
  const file = places.find((path) => existsSync(path));
  const text = file ? smallFileText(file, 'config') : '';
  const config = text.includes('"plan"') ? bestEffort(() => parseJsonc(text, '').value) : null;
  const plan = (config as { plan?: unknown } | null | undefined)?.plan;
  return typeof plan === 'string' && plan.trim() ? plan.trim() : LAYOUT.plan;
}

function isOwn(root: string, path: string): boolean {
  const file = join(root, path);
  return path === LAYOUT.plan || !existsSync(file) || OWN_MARK.test(smallFileText(file, 'plan'));
}

function smallFileText(file: string, kind: 'config' | 'plan'): string {
  const stats = bestEffort(() => statSync(file));
  return stats?.isFile() && !isOversize(kind, stats.size) ? (bestEffort(() => readFileSync(file, 'utf8')) ?? '') : '';
}
