import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cursor } from '../../src/engines/cursor.ts';
import { customEngine, engineForCommand } from '../../src/engines/custom/custom.ts';
import { callIn, emit, NO_MODELS, run, standIn } from './stand-in.js';

const RECORD = 'printf "%s\\0" "$@" > args; cat > stdin; echo done';
const NASTY = `it's "$(touch owned)" \`touch owned\` $HOME \\ * {model} $& ;\n# end`;

async function recorded(template, { prompt = NASTY, model = 'm 1', ...call } = {}) {
  const place = standIn('tool', RECORD);
  const models = { ...NO_MODELS, planning: model };
  const result = await run(customEngine({ name: 'mine', template }), place, { prompt, call: { models, ...call } });
  const read = (name) => readFileSync(join(place.cwd, name), 'utf8');
  expect(result).toMatchObject({ failure: null, text: 'done' });
  expect(existsSync(join(place.cwd, 'owned'))).toBe(false);
  return { args: read('args').split('\0').slice(0, -1), stdin: read('stdin') };
}

describe('a template', () => {
  test.each([
    ['tool -m {model} {prompt}', ['-m', 'm 1', NASTY], ''],
    ['tool --model={model} "do: {prompt}"', ['--model=m 1', `do: ${NASTY}`], ''],
    ['tool {model}', ['m 1'], NASTY],
    ['tool {model} < {promptFile}', ['m 1'], NASTY],
    ['tool -p "$(cat {promptFile})"', ['-p', NASTY], ''],
    ['tool "$(cat "{promptFile}")" "`echo {model}`"', [NASTY, 'm 1'], ''],
    [`A=1 tool {prompt} "<{prompt}>" '<{prompt}>' "'{model}'"`, [NASTY, `<${NASTY}>`, `<${NASTY}>`, "'m 1'"], ''],
    [`cd . && cat {promptFile} | tool '{"a":"{model}"}' "\${model}"`, ['{"a":"m 1"}', ''], NASTY],
    ['bin/tool x', ['x'], NASTY],
  ])('%s passes each value whole', async (template, args, stdin) => {
    expect(await recorded(template)).toEqual({ args, stdin });
  });

  test('passes any text through a shell as it is', () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'a \'"`$\\(){}!\n;é'.split('')) }), async (prompt) => {
        const { args } = await recorded(`true && tool {prompt} "{prompt}" '{prompt}'`, { prompt });
        expect(args).toEqual([prompt, prompt, prompt]);
      }),
      { seed: 1, numRuns: 15 },
    ));

  test.each(['tool a --model {model} b', 'tool a --model="{model}" b < {promptFile}', 'tool a -c level={effort} b'])(
    '%s loses the flag of a value that nobody chose',
    async (template) => {
      expect((await recorded(template, { model: null })).args).toEqual(['a', 'b']);
    },
  );

  test('takes extra arguments, and keeps a prompt from passing for a flag', async () => {
    const call = { prompt: '- one', extraArgs: ['--x', '$y'] };
    expect((await recorded('tool "$(cat {promptFile})"', call)).args).toEqual(['\n- one', '--x', '$y']);
  });

  test('has its prompt file only during the call', async () => {
    expect(existsSync((await recorded('tool {promptFile}')).args[0])).toBe(false);
  });

  test.each([
    ['', 'it is empty'],
    ['tool "{prompt}', 'never closed'],
    ['tool {promptfile}', '{promptFile} is'],
    [`bash -lc 'tool "{prompt}"'`, 'as code'],
    ['tool <<END\n{prompt}\nEND', 'cannot be quoted'],
  ])('%j is refused', (template, why) => {
    expect(() => customEngine({ name: 'mine', template })).toThrow(why);
  });

  test('says what to do about a prompt that no argument can hold', async () => {
    const engine = customEngine({ name: 'mine', template: 'tool {prompt}' });
    const { failure } = await run(engine, standIn('tool', ''), { prompt: 'x'.repeat(3_000_000) });
    expect(failure.fix).toContain('{promptFile}');
  });
});

describe('a command as it is written', () => {
  const argsOf = (line, call) =>
    engineForCommand(line.split(' '))
      .invocation(callIn({ cwd: '/', env: {} }, call), '')
      .args.join(' ');

  test.each([
    ['aider --yes', '--yes'],
    ['/opt/claude --print --output-format=text --model x', '-p --output-format stream-json --verbose --model x'],
    ['codex -m x exec -s workspace-write -', '-m x exec --json -s workspace-write'],
    ['codex', 'exec --json'],
    ['opencode run --format default -m a/b', 'run --format json --print-logs --log-level INFO -m a/b'],
  ])('%s gets only what its decoder needs', (line, args) => {
    expect(argsOf(line)).toBe(args);
  });

  test("fails by its engine's classes, or else by its exit status", async () => {
    const script = `${emit({ type: 'result', is_error: true, result: 'Credit balance is too low' })}exit 1`;
    const kindFor = async (name) => (await run(engineForCommand([name]), standIn(name, script))).failure.kind;
    expect([await kindFor('claude'), await kindFor('other')]).toEqual(['credit', 'crash']);
  });

  test('can log each stream by itself', async () => {
    const place = standIn('tool', 'echo out; echo err >&2');
    const streamLogs = { stdout: join(place.cwd, 'logs/out'), stderr: join(place.cwd, 'logs/err') };
    await run(engineForCommand(['tool']), place, { call: { streamLogs } });
    expect(Object.values(streamLogs).map((file) => readFileSync(file, 'utf8'))).toEqual(['out\n', 'err\n']);
  });
});

test("Cursor's last message is not taken from its result, which runs all of them together, and its tokens are counted", async () => {
  const usage = { inputTokens: 1000, outputTokens: 200, cacheReadTokens: 30, cacheWriteTokens: 4 };
  const said = (text) => ({ type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text }] } });
  const script = emit(
    said('Running the tests.'),
    { type: 'tool_call', subtype: 'started', tool_call: { shellToolCall: { args: { command: 'npm test' } } } },
    said('fix: round half up'),
    { type: 'result', subtype: 'success', is_error: false, result: 'Running the tests.fix: round half up', usage },
  );
  const result = await run(cursor, standIn('agent', script));
  expect(result).toMatchObject({ failure: null, text: 'fix: round half up', usage: { tokens: 1234 } });
});
