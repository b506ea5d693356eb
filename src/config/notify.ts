// The schema of the `notify` setting.

import * as z from 'zod/mini';
import { strictObject } from './values.ts';

export const WEBHOOKS = ['slack', 'discord', 'ntfy', 'webhook'] as const;
const CHANNELS = ['desktop', ...WEBHOOKS] as const;

export interface Channel {
  channel: (typeof CHANNELS)[number];
  /** The name of the environment variable that holds a webhook's URL. */
  variable: string;
}

export const urlVariableOf = (channel: Channel['channel']) => `VRALPHY_${channel.toUpperCase()}_URL`;

// `build` commits the config and may push it, so a URL in it is refused before that can happen.
const NO_URL = `A webhook's URL is a secret: put it in a variable such as ${urlVariableOf('slack')}, or in ~/.config/vralphy/secrets.env. If it has been committed, replace the webhook`;
const CHANNEL = `one of ${CHANNELS.join(', ')}. ${NO_URL}`;
const VARIABLE = `the name of a variable. ${NO_URL}`;
const channelName = z.pipe(z.string(CHANNEL).check(z.trim(), z.toLowerCase()), z.enum(CHANNELS, CHANNEL));

const channelObject = strictObject({
  url: z.optional(z.never(`left out. ${NO_URL}`)),
  channel: channelName,
  variable: z.optional(z.string(VARIABLE).check(z.regex(/^[A-Za-z_]\w*$/, VARIABLE))),
});

export const notify = z.pipe(
  z.union(
    [channelName, channelObject, z.array(z.union([channelName, channelObject], CHANNEL))],
    'a channel or a list of them, such as ["desktop", "slack"]',
  ),
  z.transform((given) =>
    [given].flat().map((entry): Channel => {
      const { channel, variable = urlVariableOf(channel) } = typeof entry === 'string' ? { channel: entry } : entry;
      return { channel, variable };
    }),
  ),
);
