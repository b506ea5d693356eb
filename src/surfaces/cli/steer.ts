import { add, answer, drop, retry } from '../../app/tasks/edit.ts';
import { EXIT } from '../../errors.ts';
import type { Handler } from './program.ts';
import { sessionOf } from './session.ts';

export const addCommand: Handler = async (invoked) => {
  const { spec, after, check, note } = invoked.flags;
  await add(sessionOf(invoked), { title: invoked.args[0] ?? '', spec, after, check, notes: note });
  return EXIT.ok;
};

export const retryCommand: Handler = async (invoked) => {
  await retry(sessionOf(invoked), invoked.args[0] ?? '', invoked.flags);
  return EXIT.ok;
};

export const dropCommand: Handler = async (invoked) => {
  await drop(sessionOf(invoked), invoked.args[0] ?? '');
  return EXIT.ok;
};

export const answerCommand: Handler = async (invoked) => {
  const [id = '', text = ''] = invoked.args;
  await answer(sessionOf(invoked), id, text);
  return EXIT.ok;
};
