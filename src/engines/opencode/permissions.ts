import { parse, relative } from 'node:path';
import { locateRepository } from '../../system/repository.ts';
import { bypassesPermissions } from '../call.ts';
import type { Call } from '../engine.ts';

type Action = 'allow' | 'ask' | 'deny';
export type PermissionRules = Record<string, Action | Record<string, Action>>;

// The last matching rule wins, and a key that the user's config also has keeps the user's place in the order.
// Tool names are patterns too, so "edit *" matches "edit" but is a new key, and so comes after all of the user's.

export function rulesFor(call: Call): PermissionRules {
  const { access, cwd, hidden = [] } = call;
  const unread = hidden.map((path) => patternFor(path, cwd)).flatMap((path) => [path, `${path}/*`]);
  const reading: PermissionRules = unread.length > 0 ? { 'read *': denyAll(unread) } : {};
  if (access.kind === 'project') {
    const readOnly = access.readOnly.map((path) => patternFor(path, cwd)).flatMap((path) => [path, `${path}/*`]);
    const outside = bypassesPermissions(call) ? [] : ['../*'];
    return {
      ...reading,
      'edit *': denyAll([...outside, '.git/*', ...readOnly]),
      'bash *': denyAll(['git push *', 'git -C * push *']),
    };
  }
  return {
    // The tools of MCP servers are named server_tool.
    '*_*': 'deny',
    'external_directory *': 'allow',
    'doom_loop *': 'allow',
    ...reading,
    'bash *': 'deny',
    'edit *': access.kind === 'read' ? 'deny' : { '*': 'deny', [patternFor(access.path, cwd)]: 'allow' },
    // The user's own agents bring their own permissions.
    'task *': { '*': 'deny', general: 'allow', explore: 'allow' },
  };
}

/** OpenCode has one permission for every way of changing a file. */
const RENAMED = new Map([
  ['write', 'edit'],
  ['multiedit', 'edit'],
  ['notebookedit', 'edit'],
  ['agent', 'task'],
]);
const PERMISSIONS = ['bash', 'edit', 'read', 'glob', 'grep', 'task', 'skill', 'todowrite', 'webfetch', 'websearch'];

/** Rules for those of Claude Code's tools that OpenCode has too. */
export function toolDenials(tools: readonly string[]): PermissionRules {
  const names = tools.map((tool) => RENAMED.get(tool.toLowerCase()) ?? tool.toLowerCase());
  return denyAll(names.filter((name) => PERMISSIONS.includes(name)).map((name) => `${name} *`));
}

export function interviewPermissions(file: string, cwd: string): PermissionRules {
  return { 'bash *': 'ask', 'edit *': { '*': 'ask', [patternFor(file, cwd)]: 'allow' } };
}

/** Paths are matched from the top of the work tree. There is no escape, so `?` stands in for a special character. */
function patternFor(path: string, cwd: string): string {
  return relative(locateRepository(cwd)?.top ?? parse(cwd).root, path).replace(/[*{]|^[~$]/g, '?');
}

function denyAll(patterns: string[]): Record<string, Action> {
  return Object.fromEntries(patterns.map((pattern) => [pattern, 'deny']));
}
