import { loadSetup, type Setup } from '../../app/setup.ts';
import { addTask, editPlan, retryTask } from '../../app/tasks/edit.ts';
import { EXIT } from '../../errors.ts';
import { say } from '../terminal/say.ts';
import type { Handler, Invoked } from './define.ts';
import { sessionOf } from './session.ts';

function editing(edit: (setup: Setup, args: string[], flags: Invoked['flags']) => Promise<string>): Handler {
  return async (invoked) => {
    say(
      'result',
      await edit(
        loadSetup(sessionOf(invoked)),
        invoked.args.map((arg) => arg ?? ''),
        invoked.flags,
      ),
    );
    return EXIT.ok;
  };
}

export const addCommand = editing((setup, [title = ''], { spec, after, check, note }) =>
  addTask(setup, { title, spec, after, check, notes: note }),
);
export const retryCommand = editing((setup, [task = ''], flags) => retryTask(setup, task, flags));
export const dropCommand = editing((setup, [task = '']) => editPlan(setup, { verb: 'drop', task }));
export const answerCommand = editing((setup, [task = '', text = '']) =>
  editPlan(setup, { verb: 'answer', task, text }),
);
