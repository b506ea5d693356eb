// What a run does about its own events: hooks and notifications.
import * as z from 'zod/mini';
import { gist } from '../formats/wording.ts';
import { HOOK_POINTS, type Hook, type HookPoint } from '../kernel/hook.ts';
import { command, durationSchema, keyed, oneOf, text } from './values.ts';

const HOOK_TIMEOUT_MS = 60_000;

const hookInFull = keyed({
  name: z.optional(text('a short name')),
  run: command,
  timeout: z.optional(durationSchema),
  onFailure: z.optional(oneOf(['warn', 'block', 'suspend'])),
});

const HOOK = 'a shell command, or an object with "run"';
const hooksAtPoint = z.optional(
  z.union([command, hookInFull, z.array(z.union([command, hookInFull], HOOK))], `${HOOK}, or a list of those`),
);

function hookFrom(point: HookPoint, entry: string | z.output<typeof hookInFull>): Hook {
  const given = typeof entry === 'string' ? { run: entry } : entry;
  const { run, name = gist(run, 40), timeout = HOOK_TIMEOUT_MS, onFailure = 'warn' } = given;
  return { point, name, run, timeoutMs: timeout, onFailure };
}

export const hooks = z.pipe(
  keyed(Object.fromEntries(HOOK_POINTS.map((point) => [point, hooksAtPoint]))),
  z.transform((given) =>
    HOOK_POINTS.flatMap((point) => [given[point] ?? []].flat().map((entry) => hookFrom(point, entry))),
  ),
);

export const WEBHOOKS = ['slack', 'discord', 'ntfy', 'webhook'] as const;
const CHANNELS = ['desktop', ...WEBHOOKS] as const;

export interface Channel {
  channel: (typeof CHANNELS)[number];
  /** Holds a webhook's URL. */
  variable: string;
}

export const urlVariableOf = (channel: Channel['channel']) => `VRALPHY_${channel.toUpperCase()}_URL`;

// `build` commits the config and may push it, so a URL in it is refused before that can happen.
const NO_URL = `A webhook's URL is a secret: put it in a variable such as ${urlVariableOf('slack')}, or in ~/.config/vralphy/secrets.env. If it has been committed, replace the webhook`;
const CHANNEL = `one of ${CHANNELS.join(', ')}. ${NO_URL}`;
const VARIABLE = `the name of a variable. ${NO_URL}`;
const channelName = z.pipe(z.string(CHANNEL).check(z.trim(), z.toLowerCase()), z.enum(CHANNELS, CHANNEL));

const channelInFull = keyed({
  url: z.optional(z.never(`left out. ${NO_URL}`)),
  channel: channelName,
  variable: z.optional(z.string(VARIABLE).check(z.regex(/^[A-Za-z_]\w*$/, VARIABLE))),
});

export const notify = z.pipe(
  z.union(
    [channelName, channelInFull, z.array(z.union([channelName, channelInFull], CHANNEL))],
    'a channel or a list of them, such as ["desktop", "slack"]',
  ),
  z.transform((given) =>
    [given].flat().map((entry): Channel => {
      const { channel, variable = urlVariableOf(channel) } = typeof entry === 'string' ? { channel: entry } : entry;
      return { channel, variable };
    }),
  ),
);
