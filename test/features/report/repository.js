import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { readExam } from '../../../src/config/exams.ts';
import { projectAt, repositoryOf } from '../../../src/config/project.ts';
import { readSpecTraces } from '../../../src/features/report/trace.ts';
import { codeDigest } from '../../../src/git/code-digest.ts';
import { Git } from '../../../src/git/git.ts';
import { checkKey, EvidenceStore, scenarioKey } from '../../../src/journal/evidence.ts';
import { scratch, writeFiles } from '../../support/scratch.js';

export const SPEC = 'specs/a.md';
export const EXAM = '.vralphy/exams/a/exam.md';
export const PLAN = 'IMPLEMENTATION_PLAN.md';

export const criteria = (...texts) => texts.map((text, at) => `- AC${at + 1}: ${text}\n`).join('');

export const PROVING = { status: 'passed', withoutWork: { work: '', fails: true } };
export const HOLLOW = { status: 'passed', withoutWork: { work: '', fails: false } };

/** A repository with one spec, whose landings and results are written by hand. */
export function repository(spec, folder = '') {
  const top = scratch();
  const root = join(top, folder);
  const env = { PATH: '/usr/bin:/bin:/usr/local/bin', HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: top,
      env,
      stdio: 'pipe',
    })
      .toString()
      .trim();
  let commits = 0;
  const self = {
    root,
    env,
    git,
    write: (files) => writeFiles(root, files),
    commit(message) {
      self.write({ [`file-${++commits}`]: '' });
      git('add', '-A');
      git('commit', '--quiet', '-m', `Subject\n\n${message}`);
      return git('rev-parse', 'HEAD');
    },
    land: (id, cited, proof = 'challenged') =>
      self.commit(`Vralphy-Spec: ${cited}\nVralphy-Proof: ${proof}\nVralphy-Task: ${id}`),
    store: () => new EvidenceStore(projectAt(root)),
    /** Stores results for HEAD, by command. A command that the exam lacks is a task's check. */
    async ran(byCommand) {
      const exam = readExam(root, SPEC);
      const results = Object.entries(byCommand).flatMap(([command, result]) => {
        const keys = exam?.items.filter((item) => item.command === command).map((item) => scenarioKey(exam, item));
        const whole = { summary: '', output: '', log: join(top, 'gone.log'), pictures: [], ...result };
        return (keys?.length ? keys : [checkKey(command)]).map((key) => [key, whole]);
      });
      const found = repositoryOf(projectAt(root));
      const code = await codeDigest(new Git(found, env), 'HEAD', found.prefix);
      self.store().add(code, git('rev-parse', 'HEAD'), Object.fromEntries(results));
    },
    specs: () => readSpecTraces(projectAt(root), env),
    traces: async () => (await self.specs()).flatMap((one) => one.criteria),
    standings: async () => (await self.traces()).map(({ status }) => status).join(' '),
  };
  git('init', '--quiet');
  self.write({ [SPEC]: spec });
  return self;
}
