import { publishRun } from '../../app/pull-request/publish.ts';
import { say } from '../terminal/say.ts';
import type { Handler } from './define.ts';
import { sessionOf } from './session.ts';

export const pullRequestCommand: Handler = async (invoked) => {
  say('result', await publishRun(sessionOf(invoked), invoked.args[0]));
};
