import { gist, listed, paragraphs } from '../../../formats/wording.ts';
import type { Failure } from '../../../kernel/ports.ts';
import type { Emitted } from '../collection/events.ts';
import { COORDINATOR, mayEmit, topicsOf } from '../collection/flow.ts';
import type { Hat } from '../collection/model.ts';
import { matches, REFUSALS, TOPICS } from '../collection/topics.ts';
import { isOutstanding, itemLine } from '../collection/work-items.ts';
import { roleOf } from './event-queue.ts';
import type { HatsPorts } from './ports.ts';

const UNANSWERED =
  'The owner has not answered, and so has approved nothing. If they do, a later brief will have it. Go on only with ' +
  'what is easy to undo, say what you assumed, and do not ask again.';

/** What comes of the events of one turn, or of one wave. */
export interface Ruling {
  /** With the role that gets each if no hat triggers on it. `isOwn` marks those that vralphy sends. */
  events: { event: Emitted; otherwise?: string; isOwn?: boolean }[];
  warnings: string[];
  refusal: string | null;
  /** A claim has passed its checks. */
  isVerified: boolean;
  /** The event that completes or cancels the run. */
  last: Emitted | null;
}

/** Decides which events stand. It changes nothing, since the turn may yet be cut off. */
export async function rule(
  hat: Hat | null,
  emitted: readonly Emitted[],
  { collection, board, workItems, check, ask }: HatsPorts,
  { isWave, signal }: { isWave: boolean; signal: AbortSignal },
): Promise<Ruling> {
  const { completion, cancellation, checked, enforcesScope, required } = collection;
  const role = roleOf(hat);
  const ruling: Ruling = { events: [], warnings: [], refusal: null, isVerified: false, last: null };
  const answer = (topic: string, payload: string, otherwise: string) =>
    ruling.events.push({ event: { topic, payload }, otherwise, isOwn: true });
  let checking: Promise<Failure | null> | undefined;
  const passes = async ({ topic }: Emitted, otherwise: string) => {
    // A wave's reviewers report what they found, and make no claim about the build.
    if (!checked.some((pattern) => matches(pattern, topic)) || (isWave && topic === 'review.done')) return true;
    checking ??= check(signal);
    const red = await checking;
    ruling.isVerified = !red;
    if (!red || ruling.refusal) return !red;
    ruling.refusal = `${topic} refused: ${red.summary}`;
    const why = paragraphs(`${topic} from ${role} was refused, because ${red.summary}`, red.detail);
    answer(REFUSALS.get(topic) ?? TOPICS.checksFailed, why, otherwise);
    return false;
  };
  const unmet = () => {
    const seen = [...board.state.seen, ...ruling.events.map(({ event }) => event.topic)];
    const [missing, open] = [required.filter((topic) => !seen.includes(topic)), workItems().filter(isOutstanding)];
    if (missing.length > 0) return `${listed(missing)} must be emitted first`;
    return open.length > 0 && collection.usesTasks ? `tasks are still open: ${listed(open.map(itemLine))}` : null;
  };

  for (const event of emitted) {
    const { topic, payload } = event;
    if (hat && enforcesScope && !mayEmit(hat, topic)) {
      answer(
        `${role}.scope_violation`,
        `${role} may emit only ${topicsOf(hat).join(', ')}, so ${topic} was dropped.`,
        role,
      );
    } else if (topic === TOPICS.question) {
      const waits = collection.answerSeconds > 0;
      if (!waits) ruling.warnings.push(`${role} asks: ${gist(payload, 1000)} To answer: vralphy steer "..."`);
      const reply = waits ? await ask(payload, signal) : null;
      const words = paragraphs(
        `${role} asked: ${payload}`,
        reply === null ? UNANSWERED : `The owner answers: ${reply}`,
      );
      answer(reply === null ? TOPICS.noAnswer : TOPICS.answer, words, role);
    } else if (topic === cancellation) {
      return { ...ruling, last: event };
    } else if (topic !== completion) {
      if (await passes(event, role)) ruling.events.push({ event });
    } else if (isWave || event !== emitted.at(-1)) {
      ruling.warnings.push(`${topic} is ignored: it counts only as the last event of a turn, and not in a wave.`);
    } else if (!ruling.refusal) {
      const obstacle = unmet();
      if (obstacle) {
        ruling.refusal = `${topic} refused: ${obstacle}`;
        answer(TOPICS.resume, `${topic} from ${role} was refused, because ${obstacle}.`, COORDINATOR);
      } else if (await passes(event, COORDINATOR)) ruling.last = event;
    }
  }
  return ruling;
}
