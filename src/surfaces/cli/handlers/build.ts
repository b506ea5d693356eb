import { readStdin } from '../../../config/user-text.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { build } from '../../../features/build/build.ts';
import { fix } from '../../../features/build/fix.ts';
import { detach, releasingParent } from '../../../features/control/detach.ts';
import { verify } from '../../../features/exam/verify.ts';
import { plan } from '../../../features/planning/plan.ts';
import { type CommandContext, type Handler, here } from '../context.ts';
import { reportEnding, sessionOf, viewFor } from './session.ts';

export const planCommand: Handler = async (context) =>
  reportEnding(await plan(sessionOf(context, releasingParent(viewFor(context))), Number(context.args[0]) || undefined));

export const buildCommand: Handler = async (context) => {
  if (context.flags.detach && !context.flags.dryRun) return inBackground(context);
  const [count] = context.args;
  const { acceptFailures, trustChanges, worktree, branch, pr, task: tasks, spec: specs } = context.flags;
  const options = { acceptFailures, trustChanges, worktree, branch, pr };
  const attempts = count === undefined ? null : Number(count);
  return reportEnding(
    await build(sessionOf(context, releasingParent(viewFor(context))), { ...options, tasks, specs, attempts }),
  );
};

export const fixCommand: Handler = async (context) => {
  const { check: checks, branch, pr } = context.flags;
  const given = context.args.flat().join(' ');
  if (given === '-' && process.stdin.isTTY)
    throw new UserError('Nothing is piped in.', 'Pipe the text in, as with: gh issue view 12 | vralphy fix -');
  const text = given === '-' ? await readStdin(process.stdin, 'prompt') : given;
  return reportEnding(await fix(sessionOf(context, viewFor(context)), { text, checks, branch, pr }));
};

export const verifyCommand: Handler = async (context) =>
  reportEnding(
    await verify(sessionOf(context, releasingParent(viewFor(context))), {
      spec: context.args[0],
      ai: context.flags.ai,
    }),
  );

async function inBackground(context: CommandContext): Promise<number> {
  const args = process.argv.slice(2).filter((arg) => arg !== '--detach');
  const started = await detach(here(), args, process, context.trapSignals());
  if ('exitCode' in started) return started.exitCode;
  const view = viewFor(context);
  view.say('result', `The run ${started.runId} goes on in the background, as process ${started.pid}.`);
  view.say('result', 'Follow it with vralphy status or vralphy logs -f, and end it with vralphy stop.');
  return EXIT.ok;
}
