import { topOf } from '../../system/repository.ts';
import { bypassesPermissions } from '../call.ts';
import type { Call } from '../engine.ts';
import { noServersArgs } from './mcp.ts';

interface Grant {
  args: string[];
  settings: Record<string, unknown>;
}

const READING_TOOLS = ['Read', 'Glob', 'Grep', 'Agent', 'Skill'];
const EDITING_TOOLS = ['Edit', 'Write'];
const SHELL_AND_WEB_TOOLS = ['Bash', 'WebFetch', 'WebSearch'];

const ONLY_THIS_FILE = `const { tool_input, cwd } = JSON.parse(fs.readFileSync(0)), file = process.argv[1];
if (path.resolve(cwd, tool_input.file_path) !== file) { console.error("Only " + file + " may be written."); process.exit(2); }`;

const ANY_FILE_WITHIN = `const { tool_input, cwd } = JSON.parse(fs.readFileSync(0, "utf8"));
const parts = path.relative(process.argv[1], path.resolve(cwd, tool_input.file_path)).split(path.sep);
const answer = { hookEventName: "PermissionRequest", decision: { behavior: "allow" } };
if (!parts.some((part) => /^[.]([.]|git|claude)$/i.test(part))) console.log(JSON.stringify({ hookSpecificOutput: answer }));`;

/** A tool that is left out of `--tools` does not exist, whatever the user's settings allow. */
export function grantFor(call: Call, servers: { allow: string[]; deny: string[] }): Grant {
  const { access, cwd, permissionMode, hidden = [] } = call;
  const unread = hidden.flatMap((path) => [pathRule('Read', path, ''), pathRule('Read', path, '/**')]);
  const refused = [...unread, ...servers.deny];
  const denied = refused.length > 0 && { deny: refused };
  switch (access.kind) {
    case 'read':
      return { args: withoutShell(READING_TOOLS), settings: { permissions: { allow: ['Read'], ...denied } } };
    case 'one-file':
      return {
        args: withoutShell([...READING_TOOLS, ...EDITING_TOOLS]),
        settings: {
          permissions: { allow: ['Read', editRule(access.path)], ...denied },
          hooks: refuseOtherFiles(access.path),
        },
      };
    case 'project': {
      // With this tool, a server's tools are described to the model only once it looks for them.
      const search = servers.allow.length > 0 ? ['ToolSearch'] : [];
      const tools = [...READING_TOOLS, ...EDITING_TOOLS, 'NotebookEdit', ...SHELL_AND_WEB_TOOLS, ...search];
      const allow = [
        'Read',
        ...(permissionMode === 'acceptEdits' ? [] : SHELL_AND_WEB_TOOLS),
        editRule(topOf(cwd), '/**'),
        ...servers.allow,
      ];
      const deny = [
        'Bash(git push *)',
        ...access.readOnly.flatMap((path) => [editRule(path), editRule(path, '/**')]),
        ...refused,
      ];
      const mode = bypassesPermissions(call) ? bypassArgs() : ['--permission-mode', 'acceptEdits'];
      return {
        args: [...mode, '--tools', tools.join(',')],
        settings: { permissions: { allow, deny }, hooks: allowDotfiles(topOf(cwd)) },
      };
    }
  }
}

/** Claude Code refuses to bypass its permissions as root, so there its tools are allowed by name. */
export function bypassArgs(): string[] {
  if (process.getuid?.() !== 0) return ['--permission-mode', 'bypassPermissions'];
  return ['--allowedTools', 'Read', editRule('/', '**'), ...SHELL_AND_WEB_TOOLS, '--permission-mode', 'acceptEdits'];
}

export function editRule(path: string, below = ''): string {
  return pathRule('Edit', path, below);
}

/** Rules are gitignore patterns, in which a second leading slash marks an absolute path. */
function pathRule(tool: 'Read' | 'Edit', path: string, below: string): string {
  return `${tool}(/${path.replace(/[\\*?[\]()]/g, '\\$&')}${below})`;
}

function withoutShell(tools: string[]): string[] {
  return ['--permission-mode', 'dontAsk', '--tools', tools.join(','), ...noServersArgs()];
}

/**
 * A hook refuses the other files, because rules cannot: the user's allow rules are added to ours, and a deny rule can
 * have no exception. Ignoring the user's settings would also drop their login helper and gateway.
 */
function refuseOtherFiles(path: string) {
  const hook = { type: 'command', command: process.execPath, args: ['-e', ONLY_THIS_FILE, path] };
  return { PreToolUse: [{ matcher: EDITING_TOOLS.join('|'), hooks: [hook] }] };
}

/**
 * Claude Code asks before it edits files such as `.npmrc`, whatever the rules allow, so a hook answers. A rule that denies
 * still holds. git's folder and Claude Code's own settings are not among them.
 */
function allowDotfiles(top: string) {
  const hook = { type: 'command', command: process.execPath, args: ['-e', ANY_FILE_WITHIN, top] };
  return { PermissionRequest: [{ matcher: EDITING_TOOLS.join('|'), hooks: [hook] }] };
}
