import { hash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { repositoryOf } from '../../config/project.ts';
import type { Setup } from '../../config/setup.ts';
import { requireUserText } from '../../config/user-text.ts';
import { counted, joined } from '../../formats/wording.ts';
import { Git } from '../../git/git.ts';
import { planTextsWith } from '../../git/history.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { editPlan } from './edit.ts';
import type { Origin } from './import/item.ts';
import { DESCRIPTION_CHARS, unfinishedItems } from './import/new-tasks.ts';
import { ORIGIN_LABEL, originNote, originsIn } from './import/origins.ts';
import { readBacklog } from './import/read.ts';

export interface BacklogFile {
  name: string;
  text: string;
}

export function backlogFile({ cwd }: Setup, name: string): BacklogFile {
  return { name, text: requireUserText(resolve(cwd, name), name, 'Give the path of one, or - for stdin.', 'backlog') };
}

/** Adds the unfinished items that were never imported. With `again`, it adds all that the plan now lacks. */
export async function importTasks(setup: Setup, { name, text }: BacklogFile, { again = false }): Promise<string> {
  const { items, passedOver } = readBacklog(text, name);
  // Redact first, since cutting a description short could leave half a secret.
  for (const item of items) item.description = setup.redact(item.description);
  const unfinished = unfinishedItems(items, (title) => hash('sha256', title).slice(0, 12));
  const repository = repositoryOf(setup);
  const recordFile = join(repository.stateDir, 'imported.txt');
  const recorded = originsIn(readIfPresent(recordFile) ?? '');
  const earlier = again
    ? []
    : [
        ...recorded,
        ...(await committedOrigins(new Git(repository, setup.env), repository.prefix + setup.planSource.path)),
      ];
  const message = await editPlan(setup, { verb: 'import', items: unfinished, earlier });
  if (!setup.flags.dryRun) {
    const notes = new Set([...recorded, ...unfinished.map(({ origin }) => origin)].map(originNote));
    writeWhole(recordFile, setup.redact([...notes].join('\n')));
  }
  const finished = items.length - unfinished.length;
  const long = items.filter(({ isFinished, description }) => !isFinished && description.length > DESCRIPTION_CHARS);
  return joined('\n', [
    message,
    finished > 0 && `Left out ${counted(finished, 'finished item')}: only a verified commit earns a tick.`,
    passedOver > 0 && `Passed over ${counted(passedOver, 'box', 'boxes')} of criteria, later work or crossed-out work.`,
    long.length > 0 &&
      `The limit of ${DESCRIPTION_CHARS} characters cuts ${counted(long.length, 'description')} short.`,
  ]);
}

/** The origins of the imported items in every committed version of the plan. Even a fresh clone has these. */
export async function committedOrigins(git: Git, plan: string): Promise<Origin[]> {
  return (await planTextsWith(git, plan, ORIGIN_LABEL)).flatMap(originsIn);
}
