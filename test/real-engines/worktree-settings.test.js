import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLAN, planOf } from '../support/project.js';
import { realProject } from '../support/real-project.js';

/** An MCP server with no tools, which leaves a file to show that it was started. */
function server(p, name) {
  const script = `fs.writeFileSync(${JSON.stringify(join(p.env.TMPDIR, name))}, 'started');
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, params } = JSON.parse(line);
  const result = { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo: { name: 'x', version: '1' }, tools: [] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;
  return { command: process.execPath, args: ['-e', script] };
}

const skill = '---\nname: polish-brass\ndescription: Polishes brass.\n---\nRub.\n';

/** Each leaves untracked files and settings that are keyed by the checkout's path, and returns its MCP servers' names. */
const ARRANGE = {
  claude(p) {
    const file = join(p.home, '.claude.json');
    const settings = JSON.parse(readFileSync(file, 'utf8'));
    settings.projects[p.root].mcpServers = { keyed: server(p, 'keyed') };
    writeFileSync(file, JSON.stringify(settings));
    p.write({
      'CLAUDE.local.md': 'Speak like a sailor.',
      '.claude/skills/polish-brass/SKILL.md': skill,
      '.mcp.json': JSON.stringify({ mcpServers: { shared: server(p, 'shared') } }),
    });
    return ['keyed', 'shared'];
  },
  codex(p) {
    const { command, args } = server(p, 'shared');
    p.write({
      'AGENTS.md': 'Speak like a sailor.',
      '.agents/skills/polish-brass/SKILL.md': skill,
      '.codex/config.toml': `[mcp_servers.shared]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`,
    });
    return ['shared'];
  },
  opencode(p) {
    const { command, args } = server(p, 'shared');
    p.write({
      'AGENTS.md': 'Speak like a sailor.',
      '.claude/skills/polish-brass/SKILL.md': skill,
      'opencode.json': JSON.stringify({ mcp: { shared: { type: 'local', command: [command, ...args] } } }),
    });
    return ['shared'];
  },
};

test.each(Object.keys(ARRANGE))(
  "%s has the project's instructions, skills and MCP servers in a worktree",
  async (engine) => {
    const p = await realProject(engine, {
      files: {
        [PLAN]: planOf('One'),
        '.vralphy/config.json': JSON.stringify({ engine, checks: ['true'], mcpServers: ['keyed', 'shared'] }),
      },
      script: [{ steps: [{ shell: `pwd > where && git add -A; sed -i 's/\\[ \\]/[x]/' ${PLAN}` }] }],
    });
    appendFileSync(p.path('.git/info/exclude'), 'CLAUDE.local.md\n.codex/\n');
    const servers = ARRANGE[engine](p);
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(p.read('where')).toContain('worktrees');
    const sent = JSON.stringify(p.requests[0].body);
    expect(sent).toContain('Speak like a sailor.');
    expect(sent).toContain('Polishes brass.');
    for (const name of servers) expect(readFileSync(join(p.env.TMPDIR, name), 'utf8')).toBe('started');
    expect(p.git('ls-files').split('\n')).toEqual(['.vralphy/config.json', PLAN, 'where']);
  },
);
