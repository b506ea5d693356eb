import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { homeOf } from '../../system/command.ts';
import type { Exit } from '../../system/supervise.ts';
import { Decoder, type Reading } from '../decoder.ts';
import type { Engine } from '../engine.ts';

const USUAL_STATE = ['.', '.config/', '.cache/', '.local/share/', '.local/state/'];
const LONGEST_ACTIVITY = 2000;
/** A shell's statuses for a program that it cannot run or find. */
const NOT_RUN = new Set([126, 127]);

/** Output in no known form: any line is progress, and the exit status is the verdict. */
export class PlainDecoder extends Decoder {
  read(line: string, stream: 'stdout' | 'stderr'): Reading {
    if (stream === 'stderr' || line.trim() === '') return { progress: true };
    this.acted = true;
    return { progress: true, activity: line.length > LONGEST_ACTIVITY ? undefined : stripVTControlCharacters(line) };
  }

  override failedToStart({ exitCode, endedBy }: Exit): boolean {
    return endedBy === 'not-found' || NOT_RUN.has(exitCode ?? 0);
  }

  protected readEvent(): null {
    return null;
  }
}

/** What holds for a program of which only the name is known. */
export function plainEngine(name: string, program: string): Omit<Engine, 'invocation'> {
  return {
    name,
    program,
    install: null,
    login: `${basename(program)} login`,
    reportsCost: false,
    hidesTokens: true,
    grantsFoldersOnly: true,
    ignoresAccess: true,
    skillsDir: '.agents/skills',
    agentsDir: '.agents/agents',
    findsItself: () => false,
    stateFolders: (env) => USUAL_STATE.map((place) => join(homeOf(env), place + basename(program))).filter(existsSync),
    startWarnings: () => [],
    resolveModels: ({ planningModel = null, executorModel = null, effort = null }) =>
      Promise.resolve({ planning: planningModel, executor: executorModel, effort, warnings: [] }),
    loginState: () => Promise.resolve({ state: 'unknown', detail: 'login not checked' }),
    decoder: () => new PlainDecoder(),
    honours: () => false,
  };
}
