// Turns a command of a workflow into the one that a developer would type. Only plain words get through.

import type { Folder } from '../folder.ts';
import { managerOf } from '../node-manager.ts';
import { callScript } from '../node-scripts.ts';
import { PACKAGE_MANAGER, scriptsIn } from '../scripts.ts';
import type { ShellStep } from '../shell.ts';
import { providerOf, type Subproject } from '../subprojects.ts';
import { toolOf } from '../tools.ts';

/** A word in which the shell expands nothing but file names. */
const PLAIN_WORD = /(?:[\w@%+=:,./*^-]|"[^"$`\\\p{C}]*"|'[^'\p{C}]*')+/gu;
const MAX_LENGTH = 400;
/** The variables that are kept. Any other may name a service, or change which program runs. */
const KEPT_VARIABLE =
  /^(?:(?:MIX|RAILS|RACK|NODE|APP)_ENV|TZ|RUSTDOCFLAGS|CGO_ENABLED|PYTHONPATH|DJANGO_SETTINGS_MODULE)=[\w./: -]+$/;
/** Options that feed CI's reports, share work between its machines, or count on its earlier steps. */
const FOR_CI = new RegExp(
  [
    '--(?:cov-report|cov-config|cov-fail-under|junit-?xml|junit-path|log-junit|coverage-(?:clover|cobertura|html|xml)|logger|collect|results-directory|reporters?|outputFile\\S*|output-format|error-format|shard|verbosity)[ =]\\S+',
    '-cover(?:profile|mode|pkg)[ =]\\S+',
    '--cov(?: [^-\\s]\\S*)',
    '--(?:cov|coverage|colors?)(?:[-.=]\\S*)?',
    '--(?:verbose|no-build|no-restore|no-progress|ansi|ci)|-cover|-n (?:auto|logical)',
  ]
    .map((option) => ` (?:${option})(?= |$)`)
    .join('|'),
  'g',
);

/** `null` if the command holds anything that the shell would expand or redirect. */
export function localCommand(
  step: ShellStep,
  env: Record<string, string>,
  folder: Folder,
  subprojects: readonly Subproject[],
): string | null {
  // Quoted spaces are hidden from the patterns for options, and NUL is never part of a plain word.
  const hidden = step.text.replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replaceAll(' ', '\0'));
  const all = hidden.split(' ');
  const start = all.length - step.words.length;
  const args = ` ${all.slice(start + 1).join(' ')}`
    .replace(FOR_CI, '')
    .replace(/^ --(?= )/, all[0] === 'composer' ? '' : '$&');
  const inline = all.slice(0, start).map((word) => word.replace(/["']/g, '').replaceAll('\0', ' '));
  const variables = [...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...inline]
    .filter((pair) => KEPT_VARIABLE.test(pair) && !isDefault(pair, step))
    .map((pair) => (pair.includes(' ') ? `${pair.replace('=', "='")}'` : pair));
  const command = withLauncher(step, args.replace(/ --\s*$/, '').trim(), folder, subprojects);
  const run = [...variables, command].join(' ').replaceAll('\0', ' ').trim();
  const isPlain = run.replace(PLAIN_WORD, '').trim() === '' && run.length <= MAX_LENGTH;
  return isPlain && !step.text.includes('\0') ? run : null;
}

/** Test runners set these themselves, and `RUSTDOCFLAGS` concerns only one command. */
function isDefault(pair: string, { words }: ShellStep): boolean {
  return pair.endsWith('_ENV=test') || (pair.startsWith('RUSTDOCFLAGS') && !words.includes('doc'));
}

/** CI has tools on its PATH that a developer reaches through the package manager. */
function withLauncher(step: ShellStep, args: string, folder: Folder, subprojects: readonly Subproject[]): string {
  const { program, words } = step;
  if (PACKAGE_MANAGER.test(program)) {
    const name = args.replace(/^run(?:-script)? /, '').replace(/^t$/, 'test');
    const isScript = folder.once(scriptsIn).has(name) && !(program === 'bun' && args === 'test');
    if (isScript) return callScript(managerOf(folder), name);
  }
  if (program === 'composer') return `composer ${args.replace(/^run(?:-script)? /, '')}`;
  const tool = toolOf(step);
  const provider =
    tool || program === 'rake' ? providerOf({ toolchain: tool?.toolchain ?? 'ruby', folder }, subprojects) : null;
  const isInstalled = tool?.needs !== null || tool.toolchain === 'python' || tool.toolchain === 'ruby';
  const launcher = isInstalled ? provider?.launch?.(program) : undefined;
  const quiet = /^(?:go|pytest|cargo)$/.test(program) ? ` ${args}`.replace(/ -v+(?= |$)/g, '').trim() : args;
  return `${launcher ?? words[0]} ${quiet}`;
}
