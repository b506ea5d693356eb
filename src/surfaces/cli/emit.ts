import { readStdin } from '../../config/user-text.ts';
import { UserError } from '../../errors.ts';
import { emit } from '../../features/hats/emit.ts';
import { counted } from '../../formats/wording.ts';
import { say } from '../terminal/say.ts';
import type { Handler } from './define.ts';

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
