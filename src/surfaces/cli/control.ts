import { controlRun } from '../../run/control/control-run.ts';
import { say } from '../terminal/say.ts';
import { type Handler, here, type Invoked } from './define.ts';

function sending(messageOf: (invoked: Invoked) => Parameters<typeof controlRun>[1]): Handler {
  return async (invoked) => {
    const { flags } = invoked;
    say('result', await controlRun({ ...here(), flags }, messageOf(invoked), flags.run));
  };
}

export const pauseCommand = sending(() => ({ kind: 'pause' }));
export const resumeCommand = sending(() => ({ kind: 'resume' }));
export const stopCommand = sending(({ flags }) => ({ kind: 'stop', now: flags.now === true }));
export const steerCommand = sending(({ args, flags }) => ({
  kind: 'steer',
  text: args[0] ?? '',
  keep: flags.keep === true,
}));
