import { build, plan, type Result, type RunEvent, registerEngine, run, UserError, verify } from 'vralphy';

registerEngine({ name: 'mine', template: 'mine {prompt}' });

export async function landed(): Promise<[string[], Result]> {
  const handle = build({ engine: 'mine', attempts: 2, timeout: '1h' });
  const commits: string[] = [];
  for await (const event of handle) {
    const typed: RunEvent = event;
    if (typed.type === 'landed') commits.push(typed.commit);
  }
  handle.stop({ now: true });
  return [commits, await handle.result];
}

export const fixOf = (error: unknown): string => (error instanceof UserError ? error.fix : '');

verify({ spec: 'auth', ai: false });
run({ target: 'docs', args: { focus: 'api' }, untilGreen: true });
run({ hats: 'builtin:review', prompt: 'Review the last commit.' });

// @ts-expect-error Only a build has attempts.
plan({ attempts: 1 });
