import { join } from 'shlex';
import type { Session } from '../../config/session.ts';
import { joined, listed } from '../../formats/wording.ts';
import { watchCommits } from '../../git/history.ts';
import type { Stop } from '../../kernel/stop.ts';
import { describeCall } from '../../run/agents/agent.ts';
import { type FolderWorkspace, runWithoutPlan } from '../../run/without-plan.ts';
import { type PromptJob, type PromptRequest, prepareJob } from './job.ts';
import { iterationRequest, PromptLoop } from './workflow.ts';

/** Runs a RALPH.md, a prompt file or a prompt in a loop. */
export async function runPrompt(session: Session, request: PromptRequest): Promise<Stop> {
  const { setup, job } = await prepareJob(session, request);
  return runWithoutPlan(setup, job, {
    async work(workspace, meter) {
      return new PromptLoop(job, workspace, meter, await watchCommits(workspace.git)).run(setup.signal);
    },
    describe: (workspace) => describeFirstIteration(job, workspace),
  });
}

/** What `--dry-run` prints. The RALPH.md's commands are not run, since they may change files. */
async function describeFirstIteration(job: PromptJob, workspace: FolderWorkspace): Promise<string> {
  const { stops = [], options, prompt, engines } = job;
  const checks = workspace.setup.settings.checks.map(({ name }) => name);
  const outputs = new Map(prompt.commands.map((command) => [command.name, `[the output of: ${join(command.argv)}]`]));
  const request = iterationRequest(job, workspace, 1, outputs);
  return joined('\n', [
    stops.length > 0 ? `Would stop at ${stops.join(' or ')}.` : 'Would go on until it is stopped.',
    checks.length > 0 && `Would check each iteration with: ${listed(checks)}.`,
    options.commit && `Would commit ${options.commit.when === 'on-stop' ? 'at the end' : 'each iteration'}.`,
    options.sessionName !== null && `Would keep the session "${options.sessionName}".`,
    await describeCall(engines[0], request, workspace, { verifier: workspace.verifier }),
  ]);
}
