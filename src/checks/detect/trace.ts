// Follows a command through the project's scripts to the programs that it runs, without running any.

import { callsOf } from './calls.ts';
import { CHECK_KINDS, type CheckKind, type Folder } from './folder.ts';
import { harmOf } from './purpose.ts';
import { parseShell, type ShellStep } from './shell.ts';
import { isChore, type Tool, toolOf } from './tools.ts';

export interface ToolUse extends Tool {
  step: ShellStep;
  folder: Folder;
}

export interface Trace {
  tools: ToolUse[];
  /** The steps that are neither a known tool nor a chore. */
  unknown: ShellStep[];
  /** Why it must not run unattended, as a clause. */
  harm: string | null;
}

const MAX_STEPS = 5000;
const MAX_DEPTH = 12;
const KEYWORDS = /^(?:(?:if|then|elif|else|while|until|do|!|\{) )+|^else$/;
/** In a Makefile `$(NAME)` is a variable, and so a command is told by its space. */
const SUBSTITUTION = /\$\((?:shell )?([^() ]+ [^()]*)\)|`([^`]+)`/g;

export function trace(command: string, start: Folder): Trace {
  const found: Trace = { tools: [], unknown: [], harm: null };
  const visited = new Set<string>();
  let stepsLeft = MAX_STEPS;

  function visit(text: string, from: Folder, callers: string[]): void {
    let folder = from;
    for (const step of stepsOf(text)) {
      if (step.program === 'cd') {
        // The brackets of a subshell are not seen, so a folder that is not here may be beside the last one.
        const target = step.words[1] ?? '.';
        folder = folder.child(target).names.length > 0 ? folder.child(target) : from.child(target);
        continue;
      }
      const harm = harmOf(step);
      found.harm ??= harm && `${harm} (${step.text})`;
      // A Mix alias that names itself runs the task of that name.
      const name = `${folder.path} ${step.words.slice(0, step.program === 'mix' ? 2 : undefined).join(' ')}`;
      const isCutOff = stepsLeft-- < 0 || callers.length > MAX_DEPTH;
      const calls = isCutOff || callers.includes(name) ? null : callsOf(step, folder);
      const tool = calls ? null : toolOf(step);
      if (tool) found.tools.push({ ...tool, step, folder });
      else if (!calls && !isChore(step)) found.unknown.push(step);
      for (const call of calls ?? []) {
        const key = `${call.folder.path} ${call.command}`;
        if (visited.has(key)) continue;
        visited.add(key);
        visit(call.command, call.folder, [...callers, name]);
      }
    }
  }
  visit(command, start, []);
  return found;
}

function stepsOf(text: string): ShellStep[] {
  return parseShell(text).flatMap((step) => {
    const inner = [...step.text.matchAll(SUBSTITUTION)].flatMap(([, one, other]) => parseShell(one ?? other ?? ''));
    return [...inner, ...(KEYWORDS.test(step.text) ? parseShell(step.text.replace(KEYWORDS, '')) : [step])];
  });
}

/** The costliest kind of check that it runs. */
export function kindOf({ tools }: Trace): CheckKind | undefined {
  return CHECK_KINDS.findLast((kind) => tools.some((tool) => tool.kind === kind));
}

/** The first command that does some work and no harm. */
export function firstSuitable(commands: readonly string[], folder: Folder): string | undefined {
  return commands.find((command) => {
    const { tools, unknown, harm } = trace(command, folder);
    return !harm && tools.length + unknown.length > 0;
  });
}
