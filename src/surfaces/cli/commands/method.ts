import { type Command, InvalidArgumentError, Option } from 'commander';
import { collect, type Define, FROM_FOLDER, lazily, TRUST } from '../define.ts';

const method = lazily(() => import('../method.ts'));
const build = lazily(() => import('../build.ts'));

export function defineMethod(program: Command, define: Define): void {
  const command = define.bind(null, program);
  command('init', 'set up a project', 'vralphy init --engine codex', method('initCommand'))
    .option('--no-ai', 'write the guide from the template, with no engine')
    .option('--approve', 'show the guide, and ask before saving it')
    .addOption(new Option('--ci <service>', 'also write a workflow that builds tasks there').choices(['github']))
    .option(...FROM_FOLDER);
  command(
    'spec [topic]',
    'write or refine a spec, in an interview',
    'vralphy spec auth --from notes.md',
    method('specCommand'),
  ).option('--from <file>', 'draft it from a PRD or notes, with no interview');
  withLimits(command('plan', 'turn the specs into tasks', 'vralphy plan 3', method('planCommand'))).argument(
    '[passes]',
    'the most passes to make (default: 3)',
    count,
  );
  withLimits(
    command('build', 'build, verify and commit each task', 'vralphy build --until 07:00', build('buildCommand')),
  )
    .argument('[attempts]', 'the most attempts to make (default: no limit)', count)
    .option('--push', 'push each verified commit')
    .option('--no-push', 'do not push, whatever the config says')
    .option('--review <when>', 'auto, always, final or never')
    .option('--review-engine <name>', 'the engine that reviews')
    .option('--accept-failures', "accept today's failing tests by name")
    .option(...TRUST)
    .option('--parallel <workers>', 'build this many tasks side by side')
    .option('--economy', 'try each task on the executor model first')
    .option('--task <id>', 'build only this task, and those that it waits for', collect)
    .option('--spec <name>', 'build only the tasks of this spec, and those that they wait for', collect)
    .option('--branch <name>', 'build on this branch, which is made if need be')
    .option('--pr', 'build on a branch of its own, and open a draft pull request')
    .option('--worktree', 'build on a new branch in a separate worktree')
    .option('--detach', 'go on in the background, even if the terminal closes');
}

export function withLimits(command: Command, shortTimeout = ''): Command {
  return command
    .option('--budget <dollars>', 'stop once this much is spent')
    .option('--max-tokens <count>', 'stop once this many are used, such as 2m')
    .option('--until <time>', 'stop at this local time, such as 07:00')
    .option(`${shortTimeout}--timeout <duration>`, 'the longest engine call (default: 2h; 0 for none)')
    .option('--idle-timeout <duration>', 'the longest silence (default: 30m; 0 for none)')
    .option('--sandbox <mode>', 'auto, on or off')
    .option('--json', 'print each event as one line of JSON, and nothing else on stdout');
}

function count(text: string): string {
  if (/^0*[1-9]\d{0,8}$/.test(text)) return text;
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}
