import { LAYOUT } from '../../documents/layout.ts';
import { listed } from '../../documents/wording.ts';
import { UserError } from '../../errors.ts';
import { detectChecks } from '../../gates/detect/index.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { describeCall } from '../agents/agent.ts';
import { conductFreeRun } from '../free-run/conduct.ts';
import { openStage, type Stage } from '../free-run/stage.ts';
import type { Session } from '../session.ts';
import { iterationRequest } from './brief.ts';
import { standIn } from './commands.ts';
import { conductPrompt, folderFor } from './conduct.ts';
import { type PromptJob, type PromptRequest, prepareJob } from './job.ts';

/** Runs a RALPH.md, a prompt file or a prompt in a loop. */
export async function runPrompt(session: Session, request: PromptRequest): Promise<Stop> {
  const { setup, job } = await prepareJob(session, request);
  if (job.options.rules.untilGreen && setup.settings.checks.length + detectChecks(setup.root).length === 0) {
    throw new UserError(
      '--until-green needs checks, and none is configured or can be detected here.',
      `Name one with --check "npm test", or under "checks" in ${LAYOUT.config}.`,
    );
  }
  if (setup.flags.dryRun) return dryRun(job, await openStage(setup, job));
  return conductFreeRun(setup, job, (stage, loop) => conductPrompt(job, stage, loop, setup.signal));
}

/** No command is run, since one may change the tree. */
function dryRun(job: PromptJob, stage: Stage): Stop {
  const { setup, checks, context } = stage;
  const { stops = [], options, prompt, crew } = job;
  const outputs = new Map(prompt.commands.map((command) => [command.name, standIn(command)]));
  const request = iterationRequest(job, stage, { iteration: 1, outputs, folder: folderFor(job, stage) });
  const facts = [
    stops.length > 0 ? `Would stop at ${stops.join(' or ')}.` : 'Would go on until it is stopped.',
    checks.names.length > 0 && `Would check each iteration with: ${listed(checks.names)}.`,
    options.commit && `Would commit ${options.commit.when === 'on-stop' ? 'at the end' : 'each iteration'}.`,
    options.sessionName !== null && `Would keep the session "${options.sessionName}".`,
    describeCall(crew[0], request, setup, context),
  ];
  setup.view.say('result', facts.filter(Boolean).join('\n'));
  return stop('finished', 'Nothing was changed.');
}
