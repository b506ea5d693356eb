// The schema of the `hooks` setting.

import * as z from 'zod/mini';
import { gist } from '../formats/wording.ts';
import { HOOK_POINTS, type Hook, type HookPoint } from '../kernel/hook.ts';
import { command, durationSchema, oneOf, strictObject, text } from './values.ts';

const HOOK_TIMEOUT_MS = 60_000;

const hookObject = strictObject({
  name: z.optional(text('a short name')),
  run: command,
  timeout: z.optional(durationSchema),
  onFailure: z.optional(oneOf(['warn', 'block', 'suspend'])),
});

const HOOK = 'a shell command, or an object with "run"';
const hooksAtPoint = z.optional(
  z.union([command, hookObject, z.array(z.union([command, hookObject], HOOK))], `${HOOK}, or a list of those`),
);

function hookFrom(point: HookPoint, entry: string | z.output<typeof hookObject>): Hook {
  const given = typeof entry === 'string' ? { run: entry } : entry;
  const { run, name = gist(run, 40), timeout = HOOK_TIMEOUT_MS, onFailure = 'warn' } = given;
  return { point, name, run, timeoutMs: timeout, onFailure };
}

export const hooks = z.pipe(
  strictObject(Object.fromEntries(HOOK_POINTS.map((point) => [point, hooksAtPoint]))),
  z.transform((given) =>
    HOOK_POINTS.flatMap((point) => [given[point] ?? []].flat().map((entry) => hookFrom(point, entry))),
  ),
);
