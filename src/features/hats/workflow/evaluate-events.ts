import { gist, listed, paragraphs } from '../../../formats/wording.ts';
import type { Failure } from '../../../kernel/ports.ts';
import type { FolderWorkspace } from '../../../run/without-plan.ts';
import type { Collection, Hat } from '../collection/model.ts';
import { COORDINATOR, FAILURE_TOPICS, matches, mayEmit, TOPICS, topicsOf } from '../collection/topics.ts';
import type { HatEvent } from '../events.ts';
import { isOutstanding, itemLine, type WorkItem } from '../work-items.ts';
import { roleOf } from './event-queue.ts';

const UNANSWERED =
  'The owner has not answered, and so has approved nothing. If they do, a later brief will have it. Go on only with ' +
  'what is easy to undo, say what you assumed, and do not ask again.';

/** The effect of the events of one turn, or of one wave. */
export interface Evaluation {
  /** The events to publish. `from` is `null` for vralphy's own, and `fallback` gets one that triggers no hat. */
  events: { event: HatEvent; from: string | null; fallback?: string }[];
  warnings: string[];
  refusal: string | null;
  /** A claim has passed its checks. */
  isVerified: boolean;
  /** The event that completes or cancels the run. */
  final: HatEvent | null;
}

/** Decides which events are accepted. It leaves the queue alone, since the turn may still be cut off. */
export async function evaluateEvents(
  hat: Hat | null,
  emitted: readonly HatEvent[],
  collection: Collection,
  workspace: FolderWorkspace,
  { seen, items, isWave, signal }: { seen: string[]; items: WorkItem[]; isWave: boolean; signal: AbortSignal },
): Promise<Evaluation> {
  const { completion, cancellation, checked, enforcesScope, required } = collection;
  const role = roleOf(hat);
  const evaluation: Evaluation = { events: [], warnings: [], refusal: null, isVerified: false, final: null };
  const respond = (topic: string, payload: string, fallback: string) =>
    evaluation.events.push({ event: { topic, payload }, from: null, fallback });
  let checking: Promise<Failure | null> | undefined;
  const passes = async ({ topic }: HatEvent, fallback: string) => {
    // A wave's reviewers report what they found, and make no claim about the build.
    if (!checked.some((pattern) => matches(pattern, topic)) || (isWave && topic === 'review.done')) return true;
    checking ??= workspace.check(signal);
    const red = await checking;
    evaluation.isVerified = !red;
    if (!red || evaluation.refusal) return !red;
    evaluation.refusal = `${topic} refused: ${red.summary}`;
    const why = paragraphs(`${topic} from ${role} was refused, because ${red.summary}`, red.detail);
    respond(FAILURE_TOPICS.get(topic) ?? TOPICS.checksFailed, why, fallback);
    return false;
  };
  const whyIncomplete = () => {
    const published = [...seen, ...evaluation.events.map(({ event }) => event.topic)];
    const missing = required.filter((topic) => !published.includes(topic));
    const open = items.filter(isOutstanding);
    if (missing.length > 0) return `${listed(missing)} must be emitted first`;
    return open.length > 0 && collection.usesTasks ? `tasks are still open: ${listed(open.map(itemLine))}` : null;
  };

  for (const event of emitted) {
    const { topic, payload } = event;
    if (hat && enforcesScope && !mayEmit(hat, topic)) {
      respond(
        `${role}.scope_violation`,
        `${role} may emit only ${topicsOf(hat).join(', ')}, so ${topic} was dropped.`,
        role,
      );
    } else if (topic === TOPICS.question) {
      const waitMs = collection.answerSeconds * 1000;
      if (waitMs === 0) evaluation.warnings.push(`${role} asks: ${gist(payload, 1000)} To answer: vralphy steer "..."`);
      const reply = waitMs > 0 ? await workspace.run.questions.ask(payload, waitMs, signal) : null;
      const text = paragraphs(`${role} asked: ${payload}`, reply === null ? UNANSWERED : `The owner answers: ${reply}`);
      respond(reply === null ? TOPICS.noAnswer : TOPICS.answer, text, role);
    } else if (topic === cancellation) {
      return { ...evaluation, final: event };
    } else if (topic !== completion) {
      if (await passes(event, role)) evaluation.events.push({ event, from: role });
    } else if (isWave || event !== emitted.at(-1)) {
      evaluation.warnings.push(`${topic} is ignored: it counts only as the last event of a turn, and not in a wave.`);
    } else if (!evaluation.refusal) {
      const obstacle = whyIncomplete();
      if (obstacle) {
        evaluation.refusal = `${topic} refused: ${obstacle}`;
        respond(TOPICS.resume, `${topic} from ${role} was refused, because ${obstacle}.`, COORDINATOR);
      } else if (await passes(event, COORDINATOR)) evaluation.final = event;
    }
  }
  return evaluation;
}
