import type { Session } from '../../../config/session.ts';
import { loadSetup, type Setup } from '../../../config/setup.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { gist } from '../../../formats/wording.ts';
import { isAncestor } from '../../../git/history.ts';
import { createOrFastForward } from '../../../git/refs.ts';
import { pushCommit } from '../../../git/remotes.ts';
import { readSetting } from '../../../git/repository.ts';
import { reportMarkdown } from '../markdown.ts';
import type { Report } from '../model.ts';
import { bodyWith } from './body.ts';
import { baseSetting, headToPush, type PushedHead, refuseDefault } from './branch.ts';
import { type Forge, openPullRequest, reachForge } from './forge.ts';
import { addPostscript } from './postscript.ts';

const TITLE_CHARS = 120;

/** Hands over a run's work. Returns what to tell the user. */
export async function publishRun(session: Session, report: Report): Promise<string> {
  const setup = loadSetup(session);
  if (report.tasks.length + report.dropped.length === 0)
    throw new UserError(`The run ${report.run.id} landed no task, so it has no pull request.`, 'See: vralphy report');
  const text = await publish(setup, await reachForge(setup), report);
  await addPostscript(setup, report, { text, hasFailed: false }, { notify: false });
  return text;
}

/** Pushes the run's own branch, and opens or updates its pull request. */
export async function publish(setup: Setup, forge: Forge, report: Report): Promise<string> {
  const { git, remote } = forge;
  const head = await headToPush(setup, forge, report);
  const { branch, commit } = head;
  refuseDefault(forge, branch, 'Push it yourself.');
  const existing = await openPullRequest(forge, branch);
  const base = await baseFor(forge, head, report.run.branch);
  if (!existing && (await isAncestor(git, commit, forge.heads.get(base) ?? ''))) {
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

  await push(setup, forge, head, branch !== report.run.branch);
  if (existing) {
    await forge.pr(['edit', String(existing.number), '--body-file', '-'], body);
    return `Pushed ${branch}, and updated its pull request: ${existing.url}`;
  }
  const title = gist(setup.redact(titleOf(report)), TITLE_CHARS);
  const flags = ['--draft', '--head', branch, '--base', base, '--title', title, '--body-file', '-'];
  const url = (await forge.pr(['create', ...flags], body)).trim().split('\n').at(-1);
  return `Pushed ${branch}, and opened a draft pull request: ${url}`;
}

/** The branch that the run set out from, where the remote has that; else the remote's default branch. */
async function baseFor(
  { git, heads, defaultBranch }: Forge,
  { branch }: PushedHead,
  madeOn: string | null,
): Promise<string> {
  const origins = [await readSetting(git, baseSetting(branch)), madeOn];
  return origins.find((origin) => origin !== null && origin !== branch && heads.has(origin)) ?? defaultBranch;
}

async function push(setup: Setup, { git, remote }: Forge, head: PushedHead, isNew: boolean): Promise<void> {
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
