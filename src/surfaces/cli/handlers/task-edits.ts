import { movedTo } from '../../../config/project.ts';
import { loadSetup, type Setup } from '../../../config/setup.ts';
import { readStdin } from '../../../config/user-text.ts';
import { UserError } from '../../../errors.ts';
import { addNewTask, editPlan, retryTask } from '../../../features/tasks/edit.ts';
import { type BacklogFile, backlogFile, importTasks } from '../../../features/tasks/import.ts';
import { allParkedAt, parkedInLoop } from '../../../features/tasks/parked.ts';
import { gist } from '../../../formats/wording.ts';
import { runsOfPlan } from '../../../journal/find-runs.ts';
import { say } from '../../terminal/say.ts';
import type { CommandContext, Handler } from '../context.ts';
import { sessionOf } from './session.ts';

type Edit = (setup: Setup, args: string[], flags: CommandContext['flags']) => Promise<string>;

function editing(edit: Edit, { reopens = false } = {}): Handler {
  return async (context) => {
    const session = sessionOf(context);
    const args = context.args.map((arg) => arg ?? '');
    const [task = ''] = args;
    const runs = reopens ? runsOfPlan(session) : [];
    const worktree = reopens ? parkedInLoop(session, runs, task) : undefined;
    const setup = loadSetup(worktree ? movedTo(session, worktree) : session);
    say('result', await edit(setup, args, context.flags));
    if (worktree) say('result', `That is in the plan of the loop in ${worktree.root}`);
    const others = reopens ? allParkedAt(session, runs, task).filter(({ project }) => project.root !== setup.root) : [];
    for (const { project, text } of others)
      say(
        'result',
        `A loop still has it parked: ${gist(text, 200)}\nTo reopen it there, give the command in ${project.root}`,
      );
  };
}

export const addCommand = editing((setup, [title = ''], { spec, after, check, note }) =>
  addNewTask(setup, { title, spec, after, check, notes: note }),
);
export const retryCommand = editing((setup, [task = ''], flags) => retryTask(setup, task, flags), { reopens: true });
export const dropCommand = editing((setup, [task = '']) => editPlan(setup, { verb: 'drop', task }));
export const settleCommand = editing((setup, [task = '']) => editPlan(setup, { verb: 'settle', task }));
export const answerCommand = editing(
  (setup, [task = '', text = '']) => editPlan(setup, { verb: 'answer', task, text }),
  { reopens: true },
);

export const importCommand: Handler = async (context) => {
  const [name = ''] = context.args;
  // Stdin is read before signals are trapped, so that Ctrl+C ends a wait on the pipe.
  const piped = name === '-' ? await pipedBacklog() : null;
  const setup = loadSetup(sessionOf(context));
  say('result', await importTasks(setup, piped ?? backlogFile(setup, name), context.flags));
};

async function pipedBacklog(): Promise<BacklogFile> {
  if (process.stdin.isTTY) throw new UserError('Nothing is piped in.', 'Pipe a backlog in, or name its file.');
  return { name: 'stdin', text: await readStdin(process.stdin, 'backlog') };
}
