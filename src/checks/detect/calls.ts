// What one step starts: a package's script, a make target, a Composer script, a Mix alias, a Deno task or a shell script.

import { posix } from 'node:path';
import { listAt, recordAt, textAt, valueAt } from '../../formats/json.ts';
import type { Folder } from './folder.ts';
import { makeRulesIn, recipesOf, targetsCalledBy } from './makefile.ts';
import { packagesOf } from './node-manager.ts';
import { PACKAGE_MANAGER, scriptsCalledBy, scriptsIn } from './scripts.ts';
import { parseShell, type ShellStep } from './shell.ts';
import { toolOf } from './tools.ts';

export interface Call {
  command: string;
  folder: Folder;
}

/** `null` for a step that runs a program, or names a script that the project does not have. */
export function callsOf(step: ShellStep, folder: Folder): Call[] | null {
  const here = (commands: string[] | null) => commands?.map((command) => ({ command, folder })) ?? null;
  const { program } = step;
  if (/^g?make$/.test(program)) return makeCalls(step, folder);
  if (program === 'composer') return here(composerScript(step, folder));
  if (program === 'mix') return here(mixAlias(step, folder));
  if (program === 'deno') return here(denoTask(step, folder));
  if (program === 'rake') return here(rakeTasks(step, folder));
  return packageCalls(step, folder) ?? here(shellScript(step, folder));
}

function optionValue({ words }: ShellStep, option: RegExp): string | undefined {
  const parts = words.flatMap((word) => (word.startsWith('-') ? word.split('=') : word));
  const at = parts.findIndex((word) => option.test(word));
  return at < 0 ? undefined : parts[at + 1];
}

function makeCalls(step: ShellStep, from: Folder): Call[] | null {
  const folder = from.child(optionValue(step, /^(?:-C|--directory)$/) ?? '.');
  const rules = folder.once(makeRulesIn);
  const targets = targetsCalledBy(step, rules) ?? [];
  if (targets.length === 0 || step.words.includes('-f') || !targets.every((target) => rules.has(target))) return null;
  return recipesOf(targets, rules).map((command) => ({ command, folder }));
}

const IN_WORKSPACES = /^(?:-r|-ws|-F|--(?:recursive|workspaces?|filter)(?:=.*)?|workspaces?|turbo|lerna|nx)$/;

function packageCalls(step: ShellStep, from: Folder): Call[] | null {
  const folder = from.child(optionValue(step, /^(?:-C|--prefix|--cwd|--dir)$/) ?? '.');
  const names = scriptsCalledBy(step, folder.once(scriptsIn));
  if (names.length === 0) return null;
  const own = step.words.slice(0, step.words.includes('--') ? step.words.indexOf('--') : undefined);
  if (own.some((word) => IN_WORKSPACES.test(word) || (word === '-w' && step.program === 'npm')))
    return workspaceCalls(step, names, folder);
  const isManager = PACKAGE_MANAGER.test(step.program);
  const after = step.words.indexOf(names[0] ?? '');
  const args = isManager && after > 0 ? step.words.slice(after + 1).filter((word) => word !== '--') : [];
  const calls = names.flatMap((name) => {
    const found = scriptCalls(name, folder, args);
    // `concurrently` takes commands, and most managers run an installed program for which there is no script.
    const command = isManager ? [name, ...args].join(' ') : name;
    const isCommand = parseShell(command).some(toolOf) || (step.program === 'concurrently' && name.includes(' '));
    return found.length === 0 && isCommand && step.program !== 'npm' ? { command, folder } : found;
  });
  return calls.length > 0 || own.includes('--if-present') ? calls : null;
}

function scriptCalls(name: string, folder: Folder, args: string[] = []): Call[] {
  const scripts = folder.once(scriptsIn);
  if (!scripts.has(name)) return [];
  const commands = [scripts.get(`pre${name}`), [scripts.get(name), ...args].join(' '), scripts.get(`post${name}`)];
  return commands.flatMap((command) => (command ? { command, folder } : []));
}

/** Where a filter is not the plain name of a package, every package is taken to be meant. */
function workspaceCalls(step: ShellStep, names: string[], folder: Folder): Call[] | null {
  const filter = optionValue(step, /^(?:-[Fw]|--filter|--workspace|workspace)$/) ?? '';
  const all = folder.once(packagesOf).map((path) => folder.child(path));
  const named = all.filter((one) => one === folder.child(filter) || one.json('package.json').name === filter);
  const turbo = step.program === 'turbo' ? folder.json('turbo.json') : {};
  const wanted = new Set(names);
  for (const name of wanted) {
    const earlier = ['tasks', 'pipeline'].flatMap((key) => listAt(turbo, key, name, 'dependsOn'));
    for (const task of earlier) wanted.add(String(task).replace(/^\^|.*#/, ''));
  }
  const calls = (named.length > 0 ? named : all).flatMap((one) =>
    [...wanted].flatMap((name) => scriptCalls(name, one)),
  );
  return calls.length > 0 ? calls : null;
}

function withArguments(commands: string[], args: string[]): string[] {
  return commands.map((command) => [command, ...args.filter((word) => word !== '--')].join(' '));
}

function composerScript({ words }: ShellStep, folder: Folder): string[] | null {
  const at = words.findIndex((word, index) => index > 0 && !/^-|^run(?:-script)?$/.test(word));
  const script = valueAt(folder.json('composer.json'), 'scripts', words[at] ?? '');
  if (script === undefined) return null;
  const commands = [script].flat().map((line) =>
    (textAt(line) ?? '')
      .replace(/^@putenv /, 'export ')
      .replace(/^@(?=(?:php|composer) )/, '')
      .replace(/^@/, 'composer '),
  );
  return withArguments(commands, words.slice(at + 1));
}

/** An alias may also be a function, which stays unknown. */
function mixAlias({ words: [, name, ...args] }: ShellStep, folder: Folder): string[] | null {
  const aliases = /(?:defp? aliases\b|aliases: \[).*?\n {2}end\b/s.exec(folder.read('mix.exs'))?.[0] ?? '';
  const entries = aliases.matchAll(/"?([\w.]+)"?: +(\[(?:"[^"]*"|[^\]":])*\]|"[^"]*"|&\S+|fn\b)/g);
  const body = [...entries].find((entry) => entry[1] === name)?.[2];
  if (body === undefined) return null;
  const tasks = [...body.matchAll(/"([^"]*)"|&\w+|\bfn\b/g)].map(
    ([code, task]) => `mix ${task ?? code.replace('&', '')}`,
  );
  return [...tasks.slice(0, -1), ...withArguments(tasks.slice(-1), args)];
}

export function denoConfigIn(folder: Folder): Record<string, unknown> {
  return folder.json(folder.has('deno.json') ? 'deno.json' : 'deno.jsonc');
}

function denoTask({ words: [, subcommand, name = '', ...args] }: ShellStep, folder: Folder): string[] | null {
  const task = subcommand === 'task' ? valueAt(denoConfigIn(folder), 'tasks', name) : undefined;
  if (task === undefined) return null;
  const command = typeof task === 'string' ? task : recordAt(task).command;
  const earlier = listAt(task, 'dependencies').map((other) => `deno task ${String(other)}`);
  return [...earlier, ...withArguments(typeof command === 'string' ? [command] : [], args)];
}

/** A Rakefile is a program. Only the prerequisites of its default task are read. */
function rakeTasks({ words }: ShellStep, folder: Folder): string[] | null {
  const named = words.slice(1).filter((word) => !/^-|=|^default$/.test(word));
  if (named.length > 0) return named.length > 1 ? named.map((name) => `rake ${name}`) : null;
  const lines = folder
    .read('Rakefile')
    .matchAll(/^\s*task[ (]+(?:default:|["':]default["']? *=>) *(?:%[iw])?([^#\n]*)/gm);
  const tasks = [...lines].flatMap(([, list = '']) => list.match(/\w+(?::\w+)*/g) ?? []);
  return tasks.length > 0 ? tasks.map((name) => `rake ${name}`) : null;
}

function shellScript({ program, words }: ShellStep, folder: Folder): string[] | null {
  const inShell = /^(?:(?:ba|z|da)?sh|source|\.)$/.test(program);
  const operand = words.slice(inShell ? 1 : 0).find((word) => !word.startsWith('-')) ?? '';
  if (inShell && words.includes('-c')) return [operand];
  if (posix.isAbsolute(operand) || !(inShell || operand.includes('/'))) return null;
  if (/(?:mvnw|gradlew)$|(?:node_modules|vendor|venv)\//.test(operand)) return null;
  const script = folder.read(operand);
  return script && (inShell || /^#!.*sh\b/.test(script)) ? [script] : null;
}
