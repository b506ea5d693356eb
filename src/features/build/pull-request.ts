import { randomBytes } from 'node:crypto';
import type { BuildOptions, View } from '../../config/session.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { readSetting, writeSetting } from '../../git/repository.ts';
import { findRun } from '../../journal/find-runs.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import { BRANCH_PREFIX, baseSetting, isVralphyBranch, refuseDefaultBranch } from '../report/pull-request/branch.ts';
import { connectToGitHub, type GitHubRemote, openPullRequest } from '../report/pull-request/github.ts';
import { publish, recordPublishOutcome } from '../report/pull-request/publish.ts';
import { reportOn } from '../report/report.ts';

/** Builds on a branch of the run's own, and hands that over when the run ends. */
export async function buildForPullRequest(
  setup: Setup,
  options: BuildOptions,
  build: (setup: Setup, options: BuildOptions) => Promise<Stop>,
): Promise<Stop> {
  const github = await connectToGitHub(setup);
  const current = await github.git.currentBranch();
  const staysHere = !options.worktree && current !== null && (await isVralphyBranch(setup, github, current));
  const branch = options.branch ?? (staysHere ? current : `${BRANCH_PREFIX}${randomBytes(3).toString('hex')}`);
  refuseDefaultBranch(github, branch, 'Name another with --branch, or leave that out.');
  // It fails where the login cannot see the repository, or the remote is not on GitHub.
  await openPullRequest(github, branch);
  if (setup.flags.dryRun)
    setup.view.say('note', `A real build would push ${branch} to ${github.remote}, for a draft pull request.`);

  let started: { runId: string; noted: Promise<void> } | undefined;
  const view: View = {
    ...setup.view,
    show(entry) {
      setup.view.show(entry);
      if (entry.type !== 'run-started') return;
      started = { runId: entry.header.runId, noted: noteBase(github, entry.header.branch ?? branch, current) };
    },
  };
  const ending = await build(
    { ...setup, view },
    { ...options, branch: options.branch ?? (staysHere ? undefined : branch) },
  );
  await started?.noted;
  return started ? publishAfterBuild(setup, github, started.runId, ending) : ending;
}

/** Marks the branch as vralphy's from the start, so that `report --pr` knows it after a crash. */
async function noteBase({ git, defaultBranch }: GitHubRemote, branch: string, from: string | null): Promise<void> {
  if ((await readSetting(git, baseSetting(branch))) !== null) return;
  await writeSetting(git, baseSetting(branch), from === null || from === branch ? defaultBranch : from);
}

async function publishAfterBuild(setup: Setup, github: GitHubRemote, runId: string, ending: Stop): Promise<Stop> {
  const { view, signal } = setup;
  const later = `vralphy report ${runId} --pr`;
  const report = await reportOn(findRun(setup, runId), setup);
  if (report.tasks.length === 0) view.say('note', 'No task landed, so no pull request was opened or updated.');
  else if (signal.aborted) view.say('note', `To open or update the pull request: ${later}`);
  else {
    try {
      const text = await publish(setup, github, report);
      view.say('result', text);
      await recordPublishOutcome(setup, report, { text, hasFailed: false }, { notify: true });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const fix = `${error.fix} The commits are safe on ${report.run.branch}. To try again: ${later}`;
      await recordPublishOutcome(setup, report, { text: `${error.message} ${fix}`, hasFailed: true }, { notify: true });
      if (exitCodeOf(ending) === 0) return stop('push-failed', error.message, fix);
      view.say('warning', `${error.message}\n${fix}`);
    }
  }
  return ending;
}
