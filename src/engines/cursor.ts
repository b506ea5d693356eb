import { customEngine } from './custom.ts';
import type { Engine } from './engine.ts';

export const cursor: Engine = {
  ...customEngine({
    name: 'cursor',
    // As text, it would print nothing until the end, and so look idle. Its events have the shape of Claude Code's.
    template: 'agent --print --force --trust --output-format stream-json --model {model} {prompt}',
    output: 'claude',
    writable: ['~/.cursor', '~/.config/cursor', '~/.local/share/cursor-agent'],
  }),
  install: 'curl https://cursor.com/install -fsS | bash',
  reportsCost: false,
  note: "written from Cursor's docs, and never run against Cursor",
};
