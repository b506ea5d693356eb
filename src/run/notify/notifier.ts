import type { Channel } from '../../config/notify.ts';
import type { Setup } from '../../config/setup.ts';
import { channelProblem, DESKTOP_PROGRAM } from '../../config/webhooks.ts';
import { gist } from '../../formats/wording.ts';
import { type Journal, type JournalEntry, warn } from '../../kernel/events.ts';
import type { RunState } from '../../kernel/state.ts';
import { capture } from '../../system/capture.ts';
import { post } from '../../system/post.ts';
import { desktopArguments, type OutgoingNotification, WEBHOOK_FORMATS } from './formats.ts';
import { notificationFor, projectName, titleFor } from './notifications.ts';

const LAST_WAIT_MS = 2000;
const DESKTOP_TIMEOUT_MS = 10_000;

/** Sends notifications to the configured channels. The run never waits for one, except briefly when it exits. */
export class Notifier {
  readonly #setup: Setup;
  readonly #journal: Journal;
  readonly #sending = new Set<Promise<void>>();
  readonly #giveUp = new AbortController();
  readonly #warned = new Set<Channel>();
  #channels: Channel[] = [];

  constructor(setup: Setup, journal: Journal) {
    this.#setup = setup;
    this.#journal = journal;
  }

  observe(entry: JournalEntry, state: RunState): void {
    if (entry.type === 'run-started') this.#channels = this.#setup.settings.notify.filter((one) => this.#isUsable(one));
    const notification = this.#channels.length > 0 && notificationFor(entry, state);
    if (!notification) return;
    const { root } = this.#setup;
    const title = titleFor(root, notification.headline);
    const message = { ...notification, title, project: projectName(root), runId: state.header?.runId ?? '' };
    for (const channel of this.#channels) {
      const sending = this.#send(channel, message).then((problem) => {
        this.#sending.delete(sending);
        if (problem) this.#warn(channel, `A notification did not reach ${channel.channel}: ${problem}.`);
      });
      this.#sending.add(sending);
    }
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.#giveUp.abort(), LAST_WAIT_MS);
    await Promise.all(this.#sending);
    clearTimeout(timer);
  }

  #isUsable(channel: Channel): boolean {
    const obstacle = channelProblem(channel, this.#setup.webhookUrls, this.#setup.env);
    if (obstacle) this.#warn(channel, `No notifications go to ${channel.channel}: ${obstacle}.`);
    return obstacle === null;
  }

  async #send({ channel, variable }: Channel, message: OutgoingNotification): Promise<string | null> {
    const { env, webhookUrls } = this.#setup;
    const { signal } = this.#giveUp;
    if (channel !== 'desktop')
      return post({ url: webhookUrls.get(variable) ?? '', ...WEBHOOK_FORMATS[channel](message) }, env, signal);
    const command = { file: DESKTOP_PROGRAM, args: desktopArguments(DESKTOP_PROGRAM, message), cwd: '/', env };
    const { exitCode, stderr } = await capture(command, { signal, timeoutMs: DESKTOP_TIMEOUT_MS });
    return exitCode === 0 ? null : gist(stderr, 200) || `exit code ${exitCode}`;
  }

  #warn(channel: Channel, text: string): void {
    if (!this.#warned.has(channel)) warn(this.#journal, text);
    this.#warned.add(channel);
  }
}
