import { ask } from '../../run/ask/ask.ts';
import { say } from '../terminal/say.ts';
import type { Handler } from './define.ts';

export const askCommand: Handler = async ({ args, flags }) => {
  const { text, exitCode } = await ask({ env: process.env, flags }, args[0] ?? '', flags.timeout);
  say('result', text);
  return exitCode;
};
