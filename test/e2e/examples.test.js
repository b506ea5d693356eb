// Runs the commands of docs/EXAMPLES.md, and compares what they print with what the page shows.
import { split } from 'shlex';
import { test } from 'vitest';
import { expectLines, transcriptsIn } from '../docs/transcripts.js';
import { planOf, project } from '../support/project.js';

const TRANSCRIPTS = transcriptsIn('docs/EXAMPLES.md');
const testOf = (name, body = '') => `const test = require('node:test');\ntest('${name}', () => {${body}});\n`;
const till = ({ files, config, ...rest }) =>
  project({
    files: { 'test/total.js': testOf('adds up the items'), ...files },
    config: { checks: ['node --test'], ...config },
    ...rest,
  });

const SCENES = {
  'A night with setbacks': () =>
    till({
      plan: planOf('Add tax', 'Print a receipt', 'Accept a voucher', 'Show the tax\n  - after: T1'),
      data: testOf('prints', "throw new Error('no printer on port PORT')"),
      agent(a, failing) {
        if (a.role === 'review') return '{"verdict": "reject", "reason": "The task does not call for that."}';
        if (a.task === 'T1' && a.attempt === 1) return a.note('question: Is tax rounded for each line?');
        if (a.task === 'T2') a.write('test/print.js', failing.replace('PORT', 9100 + a.attempt));
        if (a.task === 'T3') {
          a.sh('git checkout -q test');
          const text = a.fs.readFileSync('test/total.js', 'utf8');
          if (a.attempt === 1) a.write('test/total.js', text.replace('\ntest(', '\ntest.skip('));
        }
        a.finish();
      },
    }),

  'An old failure, and a usage limit': () =>
    till({
      plan: planOf('Add a logo'),
      files: { 'test/dates.js': testOf('parses old dates', 'throw new Error()') },
      config: { fallback: ['sonnet'] },
      agent(a) {
        if (a.call > 1) return a.finish();
        a.fail('rate_limit', "You've hit your limit", { api_error: 'usage_limit_reached' });
      },
    }),

  async 'After `kill -9`'() {
    const p = project({
      plan: planOf('Add a logo'),
      agent(a) {
        a.write('logo.svg');
        a.tick();
        if (a.call === 1) return a.hang();
      },
    });
    const run = p.run('build');
    await p.waitFor('hanging');
    run.child.kill('SIGKILL');
    await run;
    return p;
  },

  'Two workers change one file': () =>
    project({
      plan: planOf('Add a header', 'Add a footer'),
      files: { 'layout.txt': '\n' },
      async agent(a) {
        if (a.task === 'T1') await a.waitFor('T2');
        else {
          a.signal('T2');
          while (!a.sh('git log main').includes('Vralphy-Task: T1')) await new Promise((go) => setTimeout(go, 50));
        }
        a.write('layout.txt', a.attempt === 1 ? a.task : 'T1 T2');
        a.tick();
      },
    }),
};

test.each([...new Set(TRANSCRIPTS.map(({ heading }) => heading))])('%s', async (scene) => {
  const p = await SCENES[scene]();
  let run;
  for (const { command, lines } of TRANSCRIPTS.filter(({ heading }) => heading === scene)) {
    run = command === 'echo $?' ? { stdout: String(run.code), stderr: '' } : await p.run(split(command).slice(1));
    expectLines(run, lines);
  }
});
