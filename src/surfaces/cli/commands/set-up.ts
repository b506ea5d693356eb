import type { Command } from 'commander';
import { collect, type Define, FROM_FOLDER, JSON_FLAG, lazily } from '../define.ts';

const method = lazily(() => import('../method.ts'));
const doctor = lazily(() => import('../doctor.ts'));
const listings = lazily(() => import('../listings.ts'));
const hooks = lazily(() => import('../hooks.ts'));

export function defineSetUp(program: Command, define: Define): void {
  const command = define.bind(null, program);
  command('doctor', 'find what would stop a build', 'vralphy doctor --check engines', doctor('doctorCommand'))
    .option(
      '--check <name>',
      'only config, git, identity, engines, templates, plan, specs, sandbox, hooks, notify or checks',
      collect,
    )
    .option('--strict', 'fail on warnings too')
    .option(...JSON_FLAG);
  command('engines', 'list the engines', 'vralphy engines', listings('enginesCommand')).option(...JSON_FLAG);
  const skills = command(
    'skills',
    'list the skills, or show one',
    'vralphy --verbose skills',
    listings('skillsCommand'),
  )
    .option(...JSON_FLAG)
    .helpCommand(false);
  define(
    skills,
    'show <name>',
    "print a skill's whole file",
    'vralphy skills show testing',
    listings('showSkillCommand'),
  );
  command('agents', 'list the agents', 'vralphy agents --agents team/agents', listings('agentsCommand')).option(
    ...JSON_FLAG,
  );
  const VALIDATE = [
    'check the hooks, without running them',
    'vralphy hooks validate',
    hooks('validateCommand'),
  ] as const;
  define(
    command('hooks', ...VALIDATE)
      .option(...JSON_FLAG)
      .helpCommand(false),
    'validate',
    ...VALIDATE,
  );
  command('tutorial', 'watch a run, with a scripted stand-in agent', 'vralphy tutorial', method('tutorialCommand'));
  command('cleanup', "remove vralphy's files from a project", 'vralphy cleanup --dry-run', method('cleanupCommand'))
    .option('--force', 'do not ask')
    .option('--remove-specs', 'remove specs/ too')
    .option(...FROM_FOLDER);
}
