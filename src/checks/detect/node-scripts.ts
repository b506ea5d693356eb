import type { CheckKind, Folder } from './folder.ts';
import type { Manager } from './node-manager.ts';
import { delegates, doesNothing, harmOf, isWatchFlag } from './purpose.ts';
import { expandCommands, type Scripts, scriptsCalledBy, scriptsIn } from './scripts.ts';
import { parseShell, type ShellStep } from './shell.ts';
import { trace } from './trace.ts';

/** Script names in order of preference. */
export const SCRIPT_NAMES: Record<CheckKind, string[]> = {
  lint: ['lint', 'lint:check', 'lint:ci', 'check:lint', 'lint:js', 'eslint'],
  typecheck: [
    'typecheck',
    'type-check',
    'check-types',
    'check:types',
    'types:check',
    'test:types',
    'lint:types',
    'tsc',
  ],
  build: ['build', 'compile'],
  test: ['test', 'test:ci', 'ci:test', 'test-ci', 'test:run', 'test:once', 'test:unit', 'test-unit', 'tests', 'unit'],
};

/** Tools that watch or fix by default, and the flag that stops that. For Vitest and react-scripts, CI=true does. */
const RUN_ONCE_FLAGS: [RegExp, string][] = [
  [/^ng test(?!.*(?:--watch[= ]false|--no-watch))/, '--watch=false'],
  [/^karma start(?!.*--single-run)/, '--single-run'],
  [/^vue-cli-service lint(?!.*--no-fix)/, '--no-fix'],
];

export function callScript({ name }: Manager, script: string): string {
  return script === 'test' && name !== 'bun' ? `${name} test` : `${name} run ${script}`;
}

/** The command for one kind of check, or `null` when no script is suitable. */
export function scriptCommandFor(kind: CheckKind, folder: Folder, manager: Manager): string | null {
  const scripts = folder.once(scriptsIn);
  const names = [...SCRIPT_NAMES[kind], ...(kindOfCheckScript(scripts) === kind ? ['check'] : [])];
  const present = names.filter((name) => scripts.has(name));
  const suitable = present.find((name) => isSuitable(name, scripts) && !trace(`npm run ${name}`, folder).harm);
  if (suitable) return callScript(manager, suitable);
  return present.map((name) => runOnceCommand(name, scripts, manager)).find((run) => run !== null) ?? null;
}

function kindOfCheckScript(scripts: Scripts): CheckKind | null {
  const script = scripts.get('check') ?? '';
  if (parseShell(script).some(delegates)) return null;
  if (/\b(?:tsc|svelte-check|astro check)\b/.test(script)) return 'typecheck';
  return /\b(?:biome|eslint|oxlint)\b/.test(script) ? 'lint' : null;
}

function isSuitable(name: string, scripts: Scripts): boolean {
  const { steps } = expandCommands([`npm run ${name}`], scripts);
  const work = steps.filter(
    (step) => !scriptsCalledBy(step, scripts).some((called) => onlyCalls(step, called, scripts)),
  );
  return !doesNothing(work) && !steps.some(runOnceFlag);
}

/** A bare call to a script of this package does no work of its own; one with options may reach other packages. */
function onlyCalls(step: ShellStep, called: string, scripts: Scripts): boolean {
  return delegates(step) && scripts.has(called) && step.words.length <= 3 && !step.text.includes(' -');
}

function runOnceFlag(step: ShellStep): string | undefined {
  return RUN_ONCE_FLAGS.find(([pattern]) => pattern.test(step.words.join(' ')))?.[1];
}

/** For a script that watches or fixes: a command that runs the same tool once and changes nothing, if there is one. */
function runOnceCommand(name: string, scripts: Scripts, manager: Manager): string | null {
  const [step, ...others] = parseShell(scripts.get(name) ?? '');
  if (!step || others.length > 0) return null;
  const flag = runOnceFlag(step);
  if (flag && !harmOf(step)) {
    return `${callScript(manager, name)}${manager.name === 'npm' ? ' --' : ''} ${flag}`;
  }
  const words = step.text.replace(/\bvitest (?:watch|dev)\b/, 'vitest run').split(' ');
  const once = words.filter((word) => !isWatchFlag(word, step.program)).join(' ');
  if (once === step.text || delegates(step) || parseShell(once).some(harmOf)) return null;
  const [, variables = '', command = ''] = /^((?:\w+=\S* )*)(.*)/.exec(once) ?? [];
  return /^(?:node|bun|npx) /.test(command) ? once : `${variables}${manager.exec} ${command}`;
}
