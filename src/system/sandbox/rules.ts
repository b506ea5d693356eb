import { hash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { bestEffort } from '../../errors.ts';
import { type Command, type Environment, userFolder } from '../command.ts';

/** A file or folder that a command must not read. */
export interface Hidden {
  path: string;
  /** What to show in place of a file, where the sandbox can do that. `null` for a folder. */
  text: string | null;
  /** The variable that can point tools at a file with that text. */
  variable?: string;
  /** Tools fail without it, so it stays readable where the text cannot be shown in its place. */
  isNeeded?: boolean;
}

/**
 * What a command may do with a path, and with all below it that no later rule covers. With no rule, everything can be
 * read, and only `/dev` can be written.
 */
export type Rule = { path: string; access: 'write' | 'read' } | (Hidden & { access: 'none' });

/** Turns a command into one that runs under these rules. */
export type Confine = (command: Command, rules: readonly Rule[]) => Command;

/** An operating system's sandbox: the ways to start it, best first, and what the user can do if none works. */
export interface Mechanism {
  ways: Confine[];
  fix: string;
}

export interface Unavailable {
  unavailable: string;
  fix: string;
}

interface Paths {
  writable: readonly string[];
  readOnly?: readonly string[];
  hidden?: readonly Hidden[];
  /** These keep their rule even if it is redundant: being a mount stops a folder from being moved and replaced. */
  pinned?: readonly string[];
}

/** Rules for real paths, from outer to inner, so that the nearest decides. A path in two lists gets the stricter rule. */
export function toRules({ writable, readOnly = [], hidden = [], pinned = [] }: Paths): Rule[] {
  const all: Rule[] = [
    ...writable.map((path) => ({ path, access: 'write' }) as const),
    ...readOnly.map((path) => ({ path, access: 'read' }) as const),
    ...hidden.map((each) => ({ ...each, access: 'none' }) as const),
  ];
  const strictest = new Map(all.map((rule) => [rule.path, rule]));
  const rules: Rule[] = [];
  for (const rule of [...strictest.values()].sort((a, b) => a.path.length - b.path.length)) {
    // Redundant rules are left out. On Linux each is a mount, and a file cannot be renamed or linked across mounts.
    const outer = rules.findLast(({ path }) => contains(path, rule.path));
    const inherited = outer?.access ?? (contains('/dev', rule.path) ? 'write' : 'read');
    if (rule.access !== inherited || pinned.includes(rule.path)) rules.push(rule);
  }
  return rules;
}

/** A file with this text, to show in place of a hidden one. It is named for its text, so commands share it. */
export function substituteFile(text: string, env: Environment): string {
  const file = join(userFolder(env, 'XDG_STATE_HOME', '.local/state'), 'vralphy', 'sandbox', hash('sha1', text));
  if (existsSync(file)) return file;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, text, { mode: 0o600 });
  return file;
}

export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Resolves the symbolic links in as much of a path as exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

/** Only what exists can be mounted. A name with an extension is assumed to be a file, and is not created. */
export function makeFolders(paths: readonly string[]): void {
  for (const path of paths.filter((each) => extname(each) === '')) {
    // What cannot be made here could not have been made without a sandbox either.
    bestEffort(() => mkdirSync(path, { recursive: true }));
  }
}
