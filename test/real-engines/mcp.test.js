import { execa } from 'execa';
import { expect, inject, onTestFinished, test } from 'vitest';
import { PLAN, planOf } from '../support/project.js';
import { realProject } from '../support/real-project.js';

test('Claude Code lists the tools, reads the plan and answers a question', async () => {
  const calling = (name, input = {}) => ({ call: { name: `mcp__vralphy__${name}`, input } });
  const steps = [calling('status'), calling('task', { id: 'T9' }), calling('answer', { id: 'T1', text: 'Blue' })];
  const p = await realProject('claude', {
    files: { [PLAN]: planOf('Paint it\n  - question: Which colour?') },
    script: [{ steps }],
  });
  const mcpServers = { vralphy: { command: process.execPath, args: [inject('cli'), 'mcp', 'serve'] } };
  const claude = execa(
    'claude',
    ['-p', '--mcp-config', JSON.stringify({ mcpServers }), '--strict-mcp-config', '--allowedTools', 'mcp__vralphy'],
    { cwd: p.root, env: p.env, extendEnv: false, input: 'How is the build going?' },
  );
  onTestFinished(() => void claude.kill('SIGKILL'));
  await claude;

  // It names a server's tools in the prompt, and sends their schemas only when asked.
  expect(new Set(JSON.stringify(p.requests[0].body).match(/mcp__vralphy__\w+/g)).size).toBe(16);
  expect(p.requests.at(-1).toolResults).toEqual([
    expect.stringContaining('"blocked":1'),
    expect.stringContaining('The plan has no task T9'),
    expect.stringContaining('T1 is open'),
  ]);
  expect(p.read(PLAN)).toContain('answer: Blue');
});
