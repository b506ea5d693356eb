import { describe, expect, it } from 'vitest';
import { shellSyntaxIn, splitCommand, withArguments } from '../../../src/features/prompt/ralph/command.ts';
import { isRalph, parseRalph, ralphBody } from '../../../src/features/prompt/ralph/ralph.ts';

const file = (front) => `---\nagent: claude -p\n${front}\n---\nBody\n`;
const parse = (text) => parseRalph(text, 'RALPH.md');

describe('a RALPH.md', () => {
  const full = file(
    'commands:\n  - name: t\n    run: npm test "a b"\nargs: [x, y]\ncredit: no\nstop_on_completion_signal: true',
  );

  it('is read the same however it was saved', () => {
    expect(parse(full)).toEqual({
      agent: ['claude', '-p'],
      commands: [{ name: 't', argv: ['npm', 'test', 'a b'], timeoutMs: 60_000, place: 'RALPH.md:5' }],
      args: ['x', 'y'],
      credit: false,
      signal: 'RALPH_PROMISE_COMPLETE',
      warnings: [],
    });
    expect(parse(`\uFEFF${full.replaceAll('\n', '\r\n')}`)).toEqual(parse(full));
  });

  it.each([
    ['---\nargs: [a]\nagnet: x\n---\n', /:3: "agent" is missing/],
    ['\n\n---\nagent: claude "-p\n---\n', /:4: "agent" has a quote/],
    ['---\nclaude -p\n---\n', /:1: the front matter has no keys/],
    [file('credit: "yes"'), /:3: "credit" must be true or false/],
    [file('credit: 0'), /:3: "credit" must be true or false/],
    [file('args: focus'), /:3: "args" must be a list/],
    [file('args:\n  - a\n  - 42'), /:5: .*must be a string/],
    [file('args: [my.focus]'), /:3: .*invalid characters/],
    [file('args:\n  - a\n  - a'), /:5: "a" is a duplicate/],
    [file('commands: npm test'), /:3: "commands" must be a list/],
    [file('commands:\n  - name: a'), /:4: each command must have/],
    [file('commands:\n  - npm test'), /:4: each command must have/],
    [file('commands:\n  - name: a\n    run: [x]'), /:5: .*must be one string/],
    [file('commands:\n  - name: a\n    run: x\n    timeout: 0'), /:6: .*invalid timeout/],
    [file('commands:\n  - name: a\n    run: x\n  - name: a\n    run: y'), /:6: "a" is a duplicate/],
    [file('completion_signal: <promise>X</promise>'), /:3: "completion_signal"/],
  ])('refuses %j with its line', (text, message) => expect(() => parse(text)).toThrow(message));

  it('names each key that it does not use', () => {
    expect(parse(file('comands: []')).warnings).toEqual([
      'RALPH.md:3: "comands" is not used. Did you mean "commands"?',
    ]);
  });

  it('loses its comments, but not those in code', () => {
    const code = '`<!-- b -->`\n```\n<!-- c -->\n```';
    expect(ralphBody(`<!-- a\n-->${code}\n<!-- d --><!-- open`, 'f')).toBe(`${code}\n<!-- open`);
  });

  it('is told from other prompt files', () => {
    expect([isRalph('Just do it.', 'RALPH.md'), isRalph('---\nagent: build\n---\n', 'task.md')]).toEqual([
      false,
      false,
    ]);
    expect([isRalph('{{ args.x }}', 'ralph.md'), isRalph(file(''), 'task.md')]).toEqual([true, true]);
  });
});

describe('a command', () => {
  it.each([
    'a | b',
    'a|b',
    'a && b',
    'a; b',
    'a 2>&1',
    'a >f',
    'a $HOME',
    'a "$HOME/x"',
    'a $(b)',
    'a `b`',
    'X=1 a',
    'a &',
  ])('needs a shell in %s', (command) => expect(shellSyntaxIn(command)).toBeTruthy());

  it.each([
    "sh -c 'a | b'",
    'bash -lc "echo $HOME | wc"',
    'git log --format=%h|%s',
    'find . -exec wc {} ;',
    'grep -E "a|b$" f',
    'curl http://localhost/?a=1&b=2',
    'make X=1 {{ args.a }}',
  ])('needs none in %s', (command) => expect(shellSyntaxIn(command)).toBeUndefined());

  it('keeps a value in one word, and drops a missing one', () => {
    const words = splitCommand('t {{ args.a }} --b={{ args.b }} {{ args.b }} "" {{.Name}}');
    expect(withArguments(words, new Map([['a', "x' $& y"]]))).toEqual(['t', "x' $& y", '--b=', '', '{{.Name}}']);
  });
});
