import { readStdin } from '../../../config/user-text.ts';
import { UserError } from '../../../errors.ts';
import { ask } from '../../../features/ask/ask.ts';
import { controlRun } from '../../../features/control/control-run.ts';
import { emit } from '../../../features/hats/emit.ts';
import { counted } from '../../../formats/wording.ts';
import { say } from '../../terminal/say.ts';
import { type CommandContext, type Handler, here } from '../context.ts';

function sending(messageOf: (context: CommandContext) => Parameters<typeof controlRun>[1]): Handler {
  return async (context) => {
    const { flags } = context;
    say('result', await controlRun({ ...here(), flags }, messageOf(context), flags.run));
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

export const askCommand: Handler = async ({ args, flags }) => {
  const { text, exitCode } = await ask({ env: process.env, flags }, args[0] ?? '', flags.timeout);
  say('result', text);
  return exitCode;
};

export const emitCommand: Handler = async ({ args: [topic = '', rest = []], flags }) => {
  const { payloads: isWave, json, ts, dryRun } = flags;
  const words = [rest].flat();
  if (!isWave && words.length > 1)
    throw new UserError('There is more than one payload.', 'Put quotes around it or, for a wave, pass --payloads.');
  const [one = ''] = words;
  const payloads = isWave ? words : [one === '-' ? (await readStdin(process.stdin, 'prompt')).trimEnd() : one];
  const wave = emit({ topic, payloads, isWave, json, ts, dryRun }, process.env);
  const what = wave ? `${counted(payloads.length, 'event')} of ${topic}, as the wave ${wave}` : topic;
  say('result', dryRun ? `Would emit ${what}.` : `Emitted ${what}. It is delivered when your turn ends.`);
};
