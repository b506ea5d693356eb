import type { WEBHOOKS } from '../../config/notify.ts';
import { clip } from '../../formats/text.ts';
import type { Post } from '../../system/post.ts';
import type { Notification } from './notifications.ts';

const DISCORD_CHARS = 2000;
const DISCORD_NO_PREVIEWS = 4;
/** ntfy turns a body of over 4,096 bytes into an attachment, and a character can take three. */
const NTFY_CHARS = 1300;

export interface OutgoingNotification extends Notification {
  title: string;
  project: string;
  runId: string;
}

/** Agents write much of the text, so each format keeps it from mentioning anybody or disguising a link. */
export const WEBHOOK_FORMATS: Record<(typeof WEBHOOKS)[number], (message: OutgoingNotification) => Omit<Post, 'url'>> =
  {
    slack: ({ title, text }) =>
      json({ text: withEntities(`${title}\n${text}`), mrkdwn: false, unfurl_links: false, unfurl_media: false }),
    discord: ({ title, text }) =>
      json({
        content: clip(`${title}\n${text}`.replace(/[\\*_~`|[<]|^[#>-]/gm, '\\$&'), DISCORD_CHARS),
        allowed_mentions: { parse: [] },
        flags: DISCORD_NO_PREVIEWS,
      }),
    ntfy: ({ title, text }) => ({
      headers: { 'Content-Type': 'text/plain; charset=utf-8', Title: asHeader(title) },
      body: clip(text, NTFY_CHARS),
    }),
    // Chat servers that imitate Slack show `text`, and some take a bare @name in it for a mention.
    webhook: ({ event, title, text, project, runId, details }) =>
      json({
        event,
        title,
        text: text.replaceAll('@', '@\u200B').replaceAll('<!', '<\u200B!'),
        project,
        runId,
        ...details,
      }),
  };

/** The text is passed as arguments, so that it can never become part of the script. */
export function desktopArguments(program: string, { title, text }: OutgoingNotification): string[] {
  if (program === 'notify-send')
    return ['--app-name=vralphy', '--', title, withEntities(text).replaceAll('\\', '\\\\')];
  const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
  return [...script.flatMap((line) => ['-e', line]), title, text];
}

function json(value: object): Omit<Post, 'url'> {
  return { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(value) };
}

function withEntities(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** RFC 2047, for what a header cannot carry as it is. */
function asHeader(text: string): string {
  return /^[ -~]*$/.test(text) ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}
