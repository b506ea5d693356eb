import { join } from 'node:path';
import type { Session } from '../../../config/session.ts';
import { loadSetup, type Setup } from '../../../config/setup.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { clip } from '../../../formats/text.ts';
import { gist } from '../../../formats/wording.ts';
import { isAncestor } from '../../../git/history.ts';
import { createOrFastForward } from '../../../git/refs.ts';
import { pushCommit } from '../../../git/remotes.ts';
import { readSetting } from '../../../git/repository.ts';
import { readJournal } from '../../../journal/reader.ts';
import { JournalWriter } from '../../../journal/writer.ts';
import type { JournalEntry } from '../../../kernel/events.ts';
import { INITIAL_STATE, reduce } from '../../../kernel/state.ts';
import { Notifier } from '../../../run/notify/notifier.ts';
import { reportMarkdown } from '../markdown.ts';
import type { Report } from '../model.ts';
import { baseSetting, headToPush, type PushedHead, refuseDefaultBranch } from './branch.ts';
import { connectToGitHub, type GitHubRemote, openPullRequest } from './github.ts';

const TITLE_CHARS = 120;
/** GitHub refuses a longer body. */
const BODY_CHARS = 65_536;
const LEAST_REPORT_CHARS = 1000;
const [START, END] = ['<!-- vralphy report -->', '<!-- end of vralphy report -->'];

/** `report --pr`: publishes a run's work as a pull request. Returns what to tell the user. */
export async function publishRun(session: Session, report: Report): Promise<string> {
  const setup = loadSetup(session);
  if (report.tasks.length + report.dropped.length === 0)
    throw new UserError(`The run ${report.run.id} landed no task, so it has no pull request.`, 'See: vralphy report');
  const text = await publish(setup, await connectToGitHub(setup), report);
  await recordPublishOutcome(setup, report, { text, hasFailed: false }, { notify: false });
  return text;
}

/** Pushes the run's own branch, and opens or updates its pull request. */
export async function publish(setup: Setup, github: GitHubRemote, report: Report): Promise<string> {
  const { git, remote } = github;
  const head = await headToPush(setup, github, report);
  const { branch, commit } = head;
  refuseDefaultBranch(github, branch, 'Push it yourself.');
  const existing = await openPullRequest(github, branch);
  const base = await baseFor(github, head, report.run.branch);
  if (!existing && (await isAncestor(git, commit, github.heads.get(base) ?? ''))) {
    throw new UserError(
      `${base} on ${remote} has the work of this run already, so there is nothing to pull.`,
      'For the next run, use: vralphy build --pr',
    );
  }
  const body = bodyWith(existing?.body ?? '', (maxChars) =>
    setup.redact(reportMarkdown(report, { forSharing: true, maxChars })),
  );
  if (setup.flags.dryRun) {
    const action = existing ? `update  ${existing.url}` : `open  a draft pull request into ${base}`;
    return `would push  ${commit.slice(0, 7)} to ${branch} on ${remote}\nwould ${action}`;
  }

  await push(setup, github, head, branch !== report.run.branch);
  if (existing) {
    await github.setBody(existing, body);
    return `Pushed ${branch}, and updated its pull request: ${existing.url}`;
  }
  const title = gist(setup.redact(titleOf(report)), TITLE_CHARS);
  const flags = ['--draft', '--head', branch, '--base', base, '--title', title, '--body-file', '-'];
  const url = (await github.pr(['create', ...flags], body)).trim().split('\n').at(-1);
  return `Pushed ${branch}, and opened a draft pull request: ${url}`;
}

/** The branch that the run started from if the remote has it, or else the remote's default branch. */
async function baseFor(
  { git, heads, defaultBranch }: GitHubRemote,
  { branch }: PushedHead,
  builtOn: string | null,
): Promise<string> {
  const origins = [await readSetting(git, baseSetting(branch)), builtOn];
  return origins.find((origin) => origin !== null && origin !== branch && heads.has(origin)) ?? defaultBranch;
}

async function push(setup: Setup, { git, remote }: GitHubRemote, head: PushedHead, isNew: boolean): Promise<void> {
  const { branch, commit } = head;
  if (isNew) await createOrFastForward(git, branch, commit);
  const problem = await pushCommit(git, { remote, ...head }, setup.signal);
  if (problem === null) return;
  const fix = `vralphy never pushes by force. If ${remote} has other commits on ${branch}, merge them into it.`;
  throw new UserError(problem, fix, EXIT.failed);
}

function titleOf({ tasks, run }: Report): string {
  const [first, ...more] = tasks;
  const rest = more.length > 0 ? `, and ${more.length} more` : '';
  return first ? `${gist(first.title, TITLE_CHARS - rest.length)}${rest}` : `vralphy run ${run.id}`;
}

/** Appends the outcome of publishing to the ended run's journal and, with `notify`, sends it to the user's channels. */
export async function recordPublishOutcome(
  setup: Setup,
  { run }: Report,
  outcome: { text: string; hasFailed: boolean },
  { notify }: { notify: boolean },
): Promise<void> {
  const file = join(run.folder, 'journal.jsonl');
  const entries = readJournal(file);
  const state = entries.reduce(reduce, INITIAL_STATE);
  // Nothing is appended while the run is live, since it must be its journal's only writer.
  if (!state.stop || setup.flags.dryRun) return;
  const notified: JournalEntry[] = entries.slice(0, 1);
  const journal = new JournalWriter(file, setup.redact, (entry) => notified.push(entry), entries.at(-1)?.seq);
  journal.record({ type: 'handed-over', ...outcome });
  if (!notify) return;
  // The run has already warned of any channel that fails.
  const notifier = new Notifier(setup, { record() {} });
  for (const entry of notified) notifier.observe(entry, state);
  await notifier.close();
}

/** A pull request's body with its old report replaced. Whatever people wrote around the report stays. */
export function bodyWith(existing: string, report: (maxChars: number) => string): string {
  const [start, end] = [existing.indexOf(START), existing.lastIndexOf(END)];
  const before = start === -1 ? existing && `${existing}\n\n` : existing.slice(0, start);
  const after = start !== -1 && end > start ? existing.slice(end + END.length) : '';
  const around = (text: string) => `${before}${START}\n\n${text}\n\n${END}${after}`;
  const room = BODY_CHARS - around('').length;
  if (room < LEAST_REPORT_CHARS)
    throw new UserError("The pull request's description leaves no room for the report.", 'Shorten it on GitHub.');
  return around(clip(report(room).trimEnd(), room));
}
