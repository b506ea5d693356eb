import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../errors.ts';
import { gist } from '../../formats/wording.ts';
import type { Environment } from '../../system/command.ts';
import { TOPIC_SHAPE } from './collection/topics.ts';
import { eventLine, MAX_PAYLOAD_CHARS } from './events.ts';

const LARGEST_WAVE = 500;

interface Emission {
  topic: string;
  payloads: readonly string[];
  isWave?: boolean;
  /** Each payload must be JSON. */
  json?: boolean;
  ts?: string;
  dryRun?: boolean;
}

/** Writes events for the run that started this agent. Returns the wave's id, if they are one. */
export function emit({ topic, payloads, isWave, json, ts, dryRun }: Emission, env: Environment): string | undefined {
  if (!TOPIC_SHAPE.test(topic))
    throw new UserError(`"${gist(topic, 60)}" is not a topic.`, "Write one word, then the message: build.done 'text'");
  for (const payload of payloads) validatePayload(payload, json);
  if (isWave && (payloads.length === 0 || payloads.length > LARGEST_WAVE))
    throw new UserError(`A wave takes from 1 to ${LARGEST_WAVE} payloads.`, "Write them as: --payloads 'one' 'two'");
  if (isWave && env.RALPH_WAVE_WORKER)
    throw new UserError('A worker in a wave cannot start another wave.', 'Emit one event with your result.');
  const file = requireRunFile(env.VRALPHY_EVENTS_FILE);
  const wave = isWave ? `w-${randomUUID().slice(0, 8)}` : undefined;
  const lines = payloads.map((payload) => eventLine({ topic, payload, wave }, ts ?? new Date().toISOString()));
  if (!dryRun) appendToRunFile(file, lines.join(''));
  return wave;
}

/** The path of a file that the run named in a variable. Without one, no run with hats started this process. */
export function requireRunFile(path: string | undefined): string {
  if (path) return path;
  throw new UserError(
    'This command is for an agent in a run with hats, and no such run started it.',
    'To start one: vralphy run --hats builtin:code-assist. To speak to a run from outside: vralphy steer "..."',
  );
}

export function appendToRunFile(file: string, lines: string): void {
  try {
    appendFileSync(file, lines);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new UserError('The run that started this agent has ended.', 'Stop here.');
    throw error;
  }
}

function validatePayload(payload: string, json = false): void {
  if (payload.length > MAX_PAYLOAD_CHARS)
    throw new UserError('The payload is over the limit of 100,000 characters.', 'Put it in a file, and emit the path.');
  try {
    if (json && payload) JSON.parse(payload);
  } catch (error) {
    throw new UserError(`The payload is not JSON: ${messageOf(error)}`, 'Fix it, or leave out --json.');
  }
}
