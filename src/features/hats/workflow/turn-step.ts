import { counted, gist } from '../../../formats/wording.ts';
import type { AgentResult } from '../../../kernel/agent.ts';
import { type Journal, note, warn } from '../../../kernel/events.ts';
import { failure, type Step } from '../../../kernel/ports.ts';
import { type Emitted, readEmitted, taggedEvents } from '../collection/events.ts';
import { TOPICS } from '../collection/topics.ts';
import { roleOf, type Turn } from './event-queue.ts';
import type { HatsPorts } from './ports.ts';

interface TurnHandlers {
  /** The turn's number in the run. */
  number(): number;
  /** Takes what an agent that finished has emitted, and says why that is refused, if it is. */
  hear(events: Emitted[], said: string): Promise<string | null>;
  /** Not called for a turn that was cut off. `crash` is why the agent did not finish. */
  close(crash: string | null): void;
}

/** One call in one hat, as a step of the kernel. */
export function turnStep(turn: Turn, ports: HatsPorts, handlers: TurnHandlers, worker?: number): Step {
  const role = roleOf(turn.hat);
  const journal: Journal = { record: (event) => ports.journal.record({ ...event, worker }) };
  let emitted = () => '';
  let iteration = 0;
  let crash: string | null = null;

  const eventsOf = ({ text }: AgentResult): Emitted[] => {
    const { events: all, malformed } = readEmitted(emitted());
    if (malformed > 0) warn(journal, `${role} wrote ${counted(malformed, 'line')} that no event is in.`);
    for (const { payload } of all.filter(({ topic }) => topic === TOPICS.progress))
      note(journal, `${role}: ${gist(payload, 1000)}`);
    const events = all.filter(({ topic }) => topic !== TOPICS.progress);
    return events.length > 0 ? events : eventsInMessage(text, turn, ports.collection.completion);
  };

  return {
    kind: 'step',

    async begin() {
      const opened = ports.open(turn);
      ({ emitted } = opened);
      iteration = handlers.number();
      journal.record({ type: 'attempt-started', task: null, attempt: iteration, of: ports.maxTurns });
      return { ...opened.request, worker };
    },
    async judge(result) {
      crash = result.failure?.message ?? null;
      const objection = crash ?? (await handlers.hear(eventsOf(result), result.text));
      return objection === null ? { kind: 'kept' } : failure(objection);
    },
    async settle(outcome) {
      if (outcome.kind === 'unfinished') return;
      const objection = outcome.kind === 'failed' ? outcome.summary : null;
      journal.record({ type: 'iterated', iteration, role, failure: objection, commits: await ports.newCommits() });
      handlers.close(crash);
      ports.save();
    },
  };
}

/** What stands in for `emit`: tags, the promise alone on the last line, or the hat's default topic. */
function eventsInMessage(said: string, { hat }: Turn, completion: string): Emitted[] {
  const tagged = taggedEvents(said);
  if (tagged.length > 0) return tagged;
  const lines = said.trim().split('\n');
  if (lines.at(-1)?.trim() === completion)
    return [{ topic: completion, payload: lines.slice(0, -1).join('\n').trim() }];
  const topic = hat?.defaultTopic;
  return topic && topic !== completion ? [{ topic, payload: said.trim() }] : [];
}
