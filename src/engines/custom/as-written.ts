import { budgetArgs, deniedToolArgs } from '../claude/invocation.ts';
import { bypassArgs } from '../claude/permissions.ts';
import { toolLimits } from '../codex/invocation.ts';
import { overrides } from '../codex/overrides.ts';
import type { Call, Invocation } from '../engine.ts';
import { configEnv } from '../opencode/invocation.ts';
import { toolDenials } from '../opencode/permissions.ts';

/** For each known engine, adds to the user's own arguments those that its decoder and the call need. */
export const ADAPT_COMMAND: Record<string, (written: readonly string[], call: Call) => Invocation> = {
  claude(written, call) {
    const bypasses = written.some((word) => /^--dangerously-skip-permissions$|(^|=)bypassPermissions$/.test(word));
    const rest = without(without(written, ['--output-format']), [], ['-p', '--print', '--verbose']);
    const own = bypasses ? without(rest, ['--permission-mode'], ['--dangerously-skip-permissions']) : rest;
    return {
      args: [
        bypasses ? bypassArgs() : [],
        deniedToolArgs(call),
        own.includes('--max-budget-usd') ? [] : budgetArgs(call),
        call.resume ? ['--resume', call.resume.id] : [],
        ['-p', '--output-format', 'stream-json', '--verbose'],
        withModel(own, call),
      ].flat(),
      env: {},
    };
  },
  codex(written, call) {
    const [before, after] = around(without(written, [], ['--json', '-']), ['exec', 'e']);
    const resume = call.resume && !after.includes('resume') ? ['resume', call.resume.id, '-'] : [];
    return {
      args: [...before, 'exec', '--json', ...overrides(toolLimits(call)), ...withModel(after, call), ...resume],
      env: {},
    };
  },
  opencode(written, call) {
    const [before, after] = around(without(written, ['--format', '--log-level'], ['--print-logs']), ['run']);
    const permission = toolDenials(call.deniedTools ?? []);
    return {
      args: [
        [...before, 'run', '--format', 'json', '--print-logs', '--log-level', 'INFO'],
        call.resume ? ['--session', call.resume.id] : [],
        withModel(after, call),
      ].flat(),
      env: { PWD: call.cwd, ...(call.deniedTools?.length && configEnv(call.env, { permission })) },
    };
  },
};

function without(words: readonly string[], withValue: string[], switches: string[] = []): string[] {
  const isDropped = (word: string, at: number) =>
    switches.includes(word) || withValue.includes(word.replace(/=.*/s, '')) || withValue.includes(words[at - 1] ?? '');
  return words.filter((word, at) => !isDropped(word, at));
}

/** The words before and after a subcommand. If the subcommand is missing, all the words come after. */
function around(words: string[], spellings: string[]): [string[], string[]] {
  const at = words.findIndex((word) => spellings.includes(word));
  return [words.slice(0, Math.max(at, 0)), words.slice(at + 1)];
}

function withModel(words: string[], { models, extraArgs = [] }: Call): string[] {
  const own = models.planning ? ['--model', models.planning, ...without(words, ['--model', '-m'])] : words;
  return [...own, ...extraArgs];
}
