import { numberAt, textAt } from '../formats/json.ts';
import { ClaudeDecoder } from './claude/decoder.ts';
import { customEngine } from './custom/custom.ts';
import type { LineMeaning } from './decoder.ts';
import type { Engine } from './engine.ts';
import { sumKnown } from './usage.ts';

const TOKEN_FIELDS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'];

/** Its events have the shape of Claude Code's, but its result joins all of its messages, and names its counts otherwise. */
class CursorDecoder extends ClaudeDecoder {
  protected override readEvent(event: unknown): LineMeaning | null {
    const lastMessage = this.text;
    const meaning = super.readEvent(event);
    if (textAt(event, 'type') !== 'result') return meaning;
    this.text = lastMessage ?? this.text;
    const tokens = sumKnown(TOKEN_FIELDS.map((field) => numberAt(event, 'usage', field)));
    this.usage = { ...this.usage, tokens: tokens ?? this.usage.tokens };
    return meaning;
  }
}

export const cursor: Engine = {
  ...customEngine({
    name: 'cursor',
    // As text, it would print nothing until the end, and so look idle.
    template: 'agent --print --force --trust --output-format stream-json --model {model} {prompt}',
    writable: ['~/.cursor', '~/.config/cursor', '~/.local/share/cursor-agent'],
  }),
  install: 'curl https://cursor.com/install -fsS | bash',
  decoder: () => new CursorDecoder(),
  hidesTokens: false,
  note: "written from Cursor's docs, and never run against Cursor",
};
