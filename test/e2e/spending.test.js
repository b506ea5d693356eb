import { describe, expect, test } from 'vitest';
import { exits, filesOf, keptRefs, PLACES } from '../support/checkout.js';
import { enginesCalled, eventsOf, SKIP_TIME, withCodex } from '../support/night.js';
import { planOf, project } from '../support/project.js';

const effortOf = ({ args }) => (args.includes('--effort') ? args[args.indexOf('--effort') + 1] : null);

describe('the last attempt', () => {
  function failsTwice(a) {
    const ref = /git show (\S+)`/.exec(a.brief)?.[1];
    if (ref) a.sh(`git show --name-only ${ref} > "$FAKE_ENGINE_DIR/earlier"`);
    if (a.attempt < 3) a.write('broken', `wrong way ${a.attempt}\n`);
    a.finish();
    return `I tried way ${a.attempt}.`;
  }

  test.each(PLACES)('%s starts afresh, knows what the others did, and gets the highest effort', async (_, config) => {
    const p = project({ config, agent: failsTwice });
    await exits(p, 0);
    expect(
      p
        .calls()
        .map(effortOf)
        .map((effort) => effort === 'max'),
    ).toEqual([false, false, true]);
    expect(p.calls()[2].brief).toMatch(/last attempt[^]*wrong way 1[^]*I tried way 1[^]*I tried way 2/);
    expect(p.read('../fake/earlier')).toContain('broken');
    expect([p.exists('broken'), keptRefs(p)]).toEqual([false, []]);
  });

  test('goes to the next engine, and the task after it does not', async () => {
    const p = withCodex(
      project({
        plan: planOf('One', 'Two'),
        config: { fallback: ['codex'] },
        agent(a) {
          if (a.task === 'T1' && a.attempt < 3) a.write('broken', String(a.attempt));
          a.finish();
          if (a.args[0] !== 'exec') return 'Done.';
          a.emit({ type: 'turn.completed', usage: { input_tokens: 1, output_tokens: 1 } });
          return null;
        },
      }),
    );
    await exits(p, 0);
    expect(enginesCalled(p).slice(-4)).toEqual(['claude', 'claude', 'codex', 'claude']);
  });

  test('that writes nothing leaves the earlier work as the parked work', async () => {
    const p = project({ agent: (a) => (a.attempt < 3 ? (a.write('broken', String(a.attempt)), a.tick()) : 'Hm.') });
    await exits(p, 3);
    expect(filesOf(p, keptRefs(p, 'parked')[0])).toEqual(['broken']);
  });
});

describe('--max-usage', () => {
  function reportsUsage(a) {
    const resetsAt = Math.round(Date.now() / 1000) + 3600;
    const info = { status: 'allowed', rateLimitType: 'five_hour', utilization: [0.5, 0.85, 0.1][a.call - 1], resetsAt };
    a.emit({ type: 'rate_limit_event', rate_limit_info: info });
    a.finish();
  }

  test('waits for the reset once that share is used, and then finishes', async () => {
    const p = project({ plan: planOf('One', 'Two', 'Three'), env: SKIP_TIME, agent: reportsUsage });
    await exits(p, 0, 'build --max-usage 80%');
    const events = await eventsOf(p, 'landed', 'waiting');
    expect(events.map(({ type }) => type)).toEqual(['landed', 'landed', 'waiting', 'landed']);
    expect(events[2].why).toBe('claude has used 85% of its five-hour window, and you allow 80%');
    expect(events[2].until - events[2].at).toBeGreaterThan(3_500_000);
  });

  test.each([
    ['an engine that cannot report it', '--engine codex --max-usage 80%', {}, 'codex does not report'],
    ['a login that has no window', '--max-usage 80%', { ANTHROPIC_API_KEY: 'key' }, 'not a subscription'],
    ['a number that could be a share or a percentage', '--max-usage 0.8', {}, 'such as 80%'],
  ])('is refused at the start for %s', async (_, flags, env, message) => {
    const p = withCodex(project({ env }));
    expect((await exits(p, 2, `build ${flags}`)).stderr).toContain(message);
    expect(p.calls().filter(({ role }) => role)).toEqual([]);
  });
});

test('plan says what a build will take, and after a build what it is likely to cost', async () => {
  const p = project({
    plan: planOf('One', 'Two', 'Three', 'Four\n  - after: T1', 'Five\n  - after: T4\n  - spec: specs/a.md#AC1'),
    files: { 'specs/a.md': '- AC1: It works.\n' },
    agent: (a) => (a.role === 'plan' ? 'Nothing to add.' : a.finish()),
  });
  const planned = async () => (await exits(p, 0, 'plan 1')).stdout.replace(/\s+/g, ' ');
  expect(await planned()).toContain(
    'A build takes 6 calls if nothing fails: 5 tasks, 1 exam. The longest chain is 3 tasks, and 2 workers are useful (--parallel 2). Time and cost are unknown',
  );
  await exits(p, 0, 'build 1');
  expect(await planned()).toMatch(/Likely, going by 1 task in 1 past build, exams aside: \d+s with 1 worker.*\$1\.00/);
});
