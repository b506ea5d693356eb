import { cpSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type { Session } from '../../config/session.ts';
import { claude } from '../../engines/claude/claude.ts';
import type { Engine } from '../../engines/engine.ts';
import type { Git } from '../../git/git.ts';
import { oneLineLog } from '../../git/history.ts';
import { commitEverything, initRepository } from '../../git/repository.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import { packagePath } from '../../package-files.ts';
import { build } from '../build/build.ts';
import { plan } from '../planning/plan.ts';
import { init } from './init.ts';

/** A script that prints Claude Code's output format. It is started by its path, so no real engine ever runs. */
const STAND_IN: Engine = {
  ...claude,
  name: 'scripted stand-in',
  program: process.execPath,
  stateFolders: () => [],
  startWarnings: () => [],
  resolveModels: async () => ({ planning: null, executor: null, effort: null, warnings: [] }),
  invocation: () => ({ args: [packagePath('templates/tutorial/stand-in.js')], env: {} }),
};

const INTRODUCTION = `This runs the real init, plan and build on a small project in a temporary
folder. The agent is a scripted stand-in, not a model: it needs no engine,
account or network, and costs nothing.`;

const BEFORE_BUILD = `The stand-in makes two mistakes. In T2 it says "All tests pass", which is false.
vralphy runs the test itself, rejects the claim, and hands the failure to a
fresh attempt.

In T1 it forgets the comma between thousands, and so does its own test, so T1
lands. Then an examiner, who sees the spec but not the tests, writes scenarios.
One of them fails, and becomes a task that the same run builds.`;

export async function tutorial(outer: Session): Promise<Stop> {
  const tell = (text: string) => outer.view.say('result', `${text}\n`);
  tell(INTRODUCTION);
  if (outer.flags.dryRun) return stop('finished', 'Nothing was changed.');
  const { session, git } = await makeProject(outer);

  tell('$ vralphy init');
  await init(session, { ai: true, approve: false });
  tell('\nThe project has a spec, specs/receipts.md, with two acceptance criteria.\n\n$ vralphy plan 3');
  const planned = await plan(session, 3);
  if (exitCodeOf(planned) !== 0) return planned;
  tell(`\n${BEFORE_BUILD}\n\n$ vralphy build`);
  const built = await build(session, { attempts: null });
  if (exitCodeOf(built) !== 0) return built;
  tell(`\n$ git log --oneline\n\n${await oneLineLog(git)}`);
  outer.view.say(
    'result',
    `Each ticked task is a commit on which the tests passed, and each criterion has a\nscenario that passes now and fails without the work. Run vralphy report in\n${session.cwd}\nor go to a project of your own and run: vralphy init`,
  );
  return built;
}

/** The project gets its own home folder, so that none of the user's settings, hooks or keys are used. */
async function makeProject(outer: Session): Promise<{ session: Session; git: Git }> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'vralphy-tutorial-')));
  const [root, home] = [join(folder, 'till'), join(folder, 'home')];
  cpSync(packagePath('templates/tutorial/project'), root, { recursive: true });
  mkdirSync(home);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = vralphy tutorial\nemail = tutorial@example.com\n');
  const env = {
    PATH: [dirname(process.execPath), outer.env.PATH].join(delimiter),
    HOME: home,
    TMPDIR: outer.env.TMPDIR,
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_update_notifier: 'false',
  };
  const git = await initRepository(root, env, 'main');
  await commitEverything(git, 'feat: add up a bill');
  return { git, session: { ...outer, cwd: root, env, flags: {}, dialogue: null, engine: STAND_IN } };
}
