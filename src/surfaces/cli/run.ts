import { UserError } from '../../errors.ts';
import type { Handler } from './define.ts';

export const runCommand: Handler = async () => {
  throw new UserError('There is no prompt to run.', 'Name a RALPH.md or a prompt file, or pass --prompt.');
};
