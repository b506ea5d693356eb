import type { Session } from '../../config/session.ts';
import { joined, listed } from '../../formats/wording.ts';
import type { Stop } from '../../kernel/stop.ts';
import { describeCall } from '../../run/agents/agent.ts';
import { conductFreeRun, type Stage } from '../../run/free-run.ts';
import { iterationRequest } from './brief.ts';
import { standIn } from './commands.ts';
import { conductPrompt, folderFor } from './conduct.ts';
import { type PromptJob, type PromptRequest, prepareJob } from './job.ts';

/** Runs a RALPH.md, a prompt file or a prompt in a loop. */
export async function runPrompt(session: Session, request: PromptRequest): Promise<Stop> {
  const { setup, job } = await prepareJob(session, request);
  return conductFreeRun(setup, job, {
    work: (stage) => conductPrompt(job, stage, setup.signal),
    describe: (stage) => describeFirstIteration(job, stage),
  });
}

/** No command is run, since one may change the tree. */
function describeFirstIteration(job: PromptJob, stage: Stage): string {
  const { stops = [], options, prompt, engines } = job;
  const checks = stage.setup.settings.checks.map(({ name }) => name);
  const outputs = new Map(prompt.commands.map((command) => [command.name, standIn(command)]));
  const request = iterationRequest(job, stage, { iteration: 1, outputs, folder: folderFor(job, stage) });
  return joined('\n', [
    stops.length > 0 ? `Would stop at ${stops.join(' or ')}.` : 'Would go on until it is stopped.',
    checks.length > 0 && `Would check each iteration with: ${listed(checks)}.`,
    options.commit && `Would commit ${options.commit.when === 'on-stop' ? 'at the end' : 'each iteration'}.`,
    options.sessionName !== null && `Would keep the session "${options.sessionName}".`,
    describeCall(engines[0], request, stage.setup, stage),
  ]);
}
