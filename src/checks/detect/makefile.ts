import { plainText } from '../../formats/text.ts';
import type { Folder } from './folder.ts';
import type { ShellStep } from './shell.ts';

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

export interface Rule {
  needs: string[];
  /** With the Makefile's own variables filled in. A line whose failure make ignores ends in `|| true`. */
  recipe: string[];
}

const ASSIGNMENT = /^(?:(?:export|override) +)?([\w.-]+) *([:?+!]*)= *(.*)/;
const RULE = /^([\w./%$(){} -]+)::?(?!=)([^;#]*)(?:;(.*))?/;

export function parseMakefile(text: string): Map<string, Rule> {
  const lines = plainText(text)
    .replace(/\\\n\s*/g, ' ')
    .split('\n');
  const fill = variablesOf(lines);
  const rules = new Map<string, Rule>();
  let current: Rule[] = [];
  for (const line of lines) {
    const head = /^\s/.test(line) || ASSIGNMENT.test(line) ? null : RULE.exec(line);
    if (head) {
      current = wordsOf(fill(head[1] ?? '')).map((target) => {
        const rule = rules.get(target) ?? { needs: [], recipe: [] };
        if (!head[2]?.includes('=')) rule.needs.push(...wordsOf(fill(head[2] ?? '')));
        rules.set(target, rule);
        return rule;
      });
    }
    const command = line.startsWith('\t') ? line : head?.[3];
    if (command?.trim()) for (const rule of current) rule.recipe.push(asShell(fill(command)));
  }
  return rules;
}

export function makeRulesIn(folder: Folder): Map<string, Rule> {
  const name = MAKEFILES.find((makefile) => folder.has(makefile));
  return parseMakefile(name ? folder.read(name) : '');
}

/** The targets that a step asks of make, or `null` when it runs something else. */
export function targetsCalledBy({ program, words }: ShellStep, rules: Map<string, Rule>): string[] | null {
  if (!/^g?make$/.test(program)) return null;
  const named = words.slice(1).filter((word, at) => !/^-|=|^\d+$|>/.test(word) && !/^-[Cf]$/.test(words[at] ?? ''));
  return named.length > 0 ? named : [...rules.keys()].filter((target) => !target.startsWith('.')).slice(0, 1);
}

/** The lines that make runs for these targets, in order. */
export function recipesOf(targets: string[], rules: Map<string, Rule>, made = new Set<string>()): string[] {
  return targets.flatMap((target) => {
    const rule = rules.get(target);
    if (!rule || made.has(target)) return [];
    made.add(target);
    return [...recipesOf(rule.needs, rules, made), ...rule.recipe];
  });
}

function variablesOf(lines: string[]): (text: string) => string {
  const values = new Map([['MAKE', 'make']]);
  for (const line of lines) {
    const [, name, kind, value = ''] = ASSIGNMENT.exec(line) ?? [];
    if (name) values.set(name, kind === '+' ? `${values.get(name) ?? ''} ${value}` : value.replace(/ #.*/, ''));
  }
  const fill = (text: string, depth: number): string =>
    text.replace(/\$[({]([\w.-]+)[)}]/g, (reference, name: string) => {
      const value = values.get(name);
      return value === undefined || depth > 3 ? reference : fill(value, depth + 1);
    });
  return (text) => fill(text, 0);
}

function wordsOf(text: string): string[] {
  return text.match(/[^\s|]+/g) ?? [];
}

function asShell(line: string): string {
  const command = line.replace(/^[\s@+-]+/, '');
  return /^[\s@+]*-/.test(line) ? `${command} || true` : command;
}
