import type { Session } from '../../config/session.ts';
import { joined, listed } from '../../formats/wording.ts';
import type { Stop } from '../../kernel/stop.ts';
import { describeCall } from '../../run/agents/agent.ts';
import { type FolderWorkspace, runWithoutPlan } from '../../run/without-plan.ts';
import { iterationRequest } from './brief.ts';
import { standIn } from './commands.ts';
import { folderFor, Iterations } from './iterations.ts';
import { type PromptJob, type PromptRequest, prepareJob } from './job.ts';

/** Runs a RALPH.md, a prompt file or a prompt in a loop. */
export async function runPrompt(session: Session, request: PromptRequest): Promise<Stop> {
  const { setup, job } = await prepareJob(session, request);
  return runWithoutPlan(setup, job, {
    prepare(workspace, meter) {
      const iterations = new Iterations(job, workspace, meter);
      return { work: () => iterations.run(setup.signal), onEntry: (entry) => iterations.hear(entry) };
    },
    describe: (workspace) => describeFirstIteration(job, workspace),
  });
}

/** No command is run, since one may change the tree. */
async function describeFirstIteration(job: PromptJob, workspace: FolderWorkspace): Promise<string> {
  const { stops = [], options, prompt, engines } = job;
  const checks = workspace.setup.settings.checks.map(({ name }) => name);
  const outputs = new Map(prompt.commands.map((command) => [command.name, standIn(command)]));
  const request = iterationRequest(job, workspace, { iteration: 1, outputs, folder: folderFor(job, workspace) });
  return joined('\n', [
    stops.length > 0 ? `Would stop at ${stops.join(' or ')}.` : 'Would go on until it is stopped.',
    checks.length > 0 && `Would check each iteration with: ${listed(checks)}.`,
    options.commit && `Would commit ${options.commit.when === 'on-stop' ? 'at the end' : 'each iteration'}.`,
    options.sessionName !== null && `Would keep the session "${options.sessionName}".`,
    await describeCall(engines[0], request, workspace, workspace.verifier),
  ]);
}
