import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { homeOf } from '../../system/command.ts';
import type { Exit } from '../../system/supervise.ts';
import { Decoder, type LineMeaning } from '../decoder.ts';
import type { Engine } from '../engine.ts';

const STATE_FOLDER_PREFIXES = ['.', '.config/', '.cache/', '.local/share/', '.local/state/'];
const MAX_ACTIVITY_LENGTH = 2000;
/** A shell's statuses for a program that it cannot run or find. */
const NOT_RUN = new Set([126, 127]);

/** Reads output in no known format: any line is progress, and the exit status decides whether the call failed. */
export class PlainDecoder extends Decoder {
  constructor({ acted = false } = {}) {
    super();
    this.acted = acted;
  }

  read(line: string, stream: 'stdout' | 'stderr'): LineMeaning {
    if (stream === 'stderr' || line.trim() === '') return { progress: true };
    this.acted = true;
    return { progress: true, activity: line.length > MAX_ACTIVITY_LENGTH ? undefined : stripVTControlCharacters(line) };
  }

  override failedToStart({ exitCode, endedBy }: Exit): boolean {
    return endedBy === 'not-found' || NOT_RUN.has(exitCode ?? 0);
  }

  protected readEvent(): null {
    return null;
  }
}

/** The defaults for an engine of which only the program's name is known. */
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
    discovers: () => false,
    stateFolders: (env) =>
      STATE_FOLDER_PREFIXES.map((prefix) => join(homeOf(env), prefix + basename(program))).filter(existsSync),
    startWarnings: () => [],
    resolveModels: ({ planningModel = null, executorModel = null, effort = null }) =>
      Promise.resolve({ planning: planningModel, executor: executorModel, effort, warnings: [] }),
    loginState: () => Promise.resolve({ state: 'unknown', detail: 'login not checked' }),
    decoder: () => new PlainDecoder(),
    supports: () => false,
  };
}
