import { clip } from '../../../formats/text.ts';
import { fenced, gist, joined, paragraphs } from '../../../formats/wording.ts';
import type { Collection, Hat } from '../collection/model.ts';
import { COORDINATOR, destinationOf, matches, TOPICS, topicsOf } from '../collection/topics.ts';
import { MAX_PAYLOAD_CHARS } from '../events.ts';
import { isOutstanding, itemLine, type WorkItem } from '../work-items.ts';
import type { QueuedEvent, QueueState, Turn } from './event-queue.ts';

const EVENTS_CHARS = 3 * MAX_PAYLOAD_CHARS;
const HISTORY_CHARS = 24_000;
const OLD_EVENT_CHARS = 6000;
const SCRATCHPAD_CHARS = 16_000;
const ITEMS_SHOWN = 40;

const RALPH_TOOLS = `# The \`ralph\` command

It works in this run, and \`ralph emit\` is the same as \`vralphy emit\`.

- \`ralph tools task add TITLE\`, or \`ensure TITLE --key KEY\` to add it only once; both take \`-p 1..5\`, \`-d TEXT\` and \`--blocked-by IDS\`
- \`ralph tools task list\`, \`ready\`, and \`show\`, \`start\`, \`close\`, \`fail\` or \`reopen\` with an id. The run cannot complete while a task is open.
- \`ralph tools memory add TEXT -t pattern|decision|fix|context --tags a,b\`, and \`search WORDS\`
- \`ralph tools skill list\`, and \`load NAME\``;

interface BriefInput {
  collection: Collection;
  objective: string;
  state: QueueState;
  /** The commands of the checks. */
  checks: readonly string[];
  /** What the turn's scratchpad holds. */
  notes: string | null;
  items: readonly WorkItem[];
  /** The project's guide, skills and lessons. */
  sections: (string | null)[];
}

export function hatBrief(turn: Turn, input: BriefInput): string {
  const { collection, objective, state } = input;
  const { hat } = turn;
  const { guardrails, specsFolder } = collection;
  const rules = [...guardrails, ...(specsFolder ? [`The specs are in \`${specsFolder}\`.`] : [])];
  const namesRalph = /\bralph (?:emit|tools|wave)\b/.test([hat?.instructions, objective, ...rules].join('\n'));
  return paragraphs(
    hat ? hatOpening(hat) : coordinatorOpening(collection),
    `# The objective\n\nThis is what the owner wants from the whole run:\n${fenced(objective)}`,
    hat?.instructions && `# Your instructions\n\n${hat.instructions}`,
    rules.length > 0 && `# Rules for every turn\n\n${rules.map((rule) => `- ${rule}`).join('\n')}`,
    ...input.sections,
    (namesRalph || input.items.length > 0) && RALPH_TOOLS,
    tasksSection(input.items),
    scratchpadSection(turn, input),
    historySection(state.delivered),
    eventsSection(turn, collection),
    handOverSection(turn, input),
  );
}

function hatOpening({ id, name, description }: Hat): string {
  return `# You are the ${name}${name.toLowerCase() === id.toLowerCase() ? '' : ` (${id})`}

${description}

Several agents take turns in this folder, each in one role and with no memory of earlier turns. Do your part only, then
hand over with an event, as the last section says. The run is unattended, so decide what you can yourself.`;
}

function coordinatorOpening({ hats }: Collection): string {
  if (hats.length === 0) {
    return `# Work towards the objective

You are one of a series of agents, each with no memory of the last. See what is done already, then take one useful step
and finish it.`;
  }
  return `# You are the coordinator

Several agents take turns in this folder, each in one role. You get the events that no role takes. Decide what the
objective needs next, and hand that to the role that it suits; do it yourself only if none does.`;
}

function tasksSection(items: readonly WorkItem[]): string | null {
  const open = items.filter(isOutstanding).slice(0, ITEMS_SHOWN);
  return open.length > 0 ? `# Open tasks\n\n${open.map((item) => `- ${gist(itemLine(item), 300)}`).join('\n')}` : null;
}

function scratchpadSection({ hat, wave }: Turn, { collection, notes }: BriefInput): string | null {
  const path = (hat ?? collection).scratchpad;
  if (!path) return null;
  const text = notes?.trim() ?? '';
  return paragraphs(
    '# The scratchpad',
    `\`${path}\` carries notes from turn to turn. ${wave ? 'Do not write to it in a wave.' : 'Add what a later turn will need.'}`,
    text && `It ${text.length > SCRATCHPAD_CHARS ? 'ends with' : 'holds'}:\n${fenced(text.slice(-SCRATCHPAD_CHARS))}`,
  );
}

function historySection(delivered: readonly QueuedEvent[]): string | null {
  const shown: string[] = [];
  let room = HISTORY_CHARS;
  for (const event of delivered.toReversed()) {
    const text = quoted(event, room > 0 ? OLD_EVENT_CHARS : 200);
    room -= text.length;
    shown.unshift(text);
  }
  return shown.length > 0 ? paragraphs('# Earlier events\n\nOldest first. They have had their turn.', ...shown) : null;
}

function eventsSection({ events, wave }: Turn, { events: topics, start }: Collection): string {
  const share = Math.min(MAX_PAYLOAD_CHARS, Math.floor(EVENTS_CHARS / events.length));
  const advice = [...new Set(events.map(({ topic }) => topic))].flatMap((topic) => {
    const { description, on_trigger: onTrigger } = topics.get(topic) ?? {};
    return description || onTrigger ? `About \`${topic}\`: ${[description, onTrigger].filter(Boolean).join(' ')}` : [];
  });
  return paragraphs(
    '# What started this turn',
    wave &&
      `You are worker ${wave.index + 1} of ${wave.total}. The others are in this same folder, so keep to your own part.`,
    ...events.map((event) =>
      event.topic === start && event.from === null && !event.payload
        ? `\`${start}\`: this is the run's first turn, and the objective above is your message.`
        : quoted(event, share),
    ),
    ...advice,
  );
}

function quoted({ topic, payload, from }: QueuedEvent, maxChars: number): string {
  const head = `\`${topic}\`, from ${from === COORDINATOR ? 'the coordinator' : (from ?? 'vralphy')}`;
  return payload.trim() ? `${head}:\n${fenced(clip(payload, maxChars))}` : `${head}, with no message.`;
}

function handOverSection({ hat, wave }: Turn, input: BriefInput): string {
  const { hats, completion, cancellation } = input.collection;
  const own = hat
    ? topicsOf(hat)
    : [...hats.flatMap(({ triggers }) => triggers), completion, cancellation ?? []].flat();
  const topics = own.filter((topic) => !wave || topic !== completion);
  if (topics.length === 0) return '# Ending your turn\n\nYou have no event to emit. Say what you did, and stop.';
  const hasShell = !hat?.deniedTools.some((tool) => tool.toLowerCase() === 'bash');
  const isAnyChecked = topics.some((topic) => isChecked(topic, input));
  const [only = ''] = topics;
  const shown = topics.length > 1 || only.includes('*') ? 'TOPIC' : only;
  const how = hasShell ? 'run this in the shell as your last action' : 'end your last message with this';
  return paragraphs(
    '# Ending your turn',
    hats.length === 0 ? `If work remains, just stop. If none does, ${how}:` : `To hand over, ${how}:`,
    fenced(
      hasShell ? `vralphy emit ${shown} - <<'END'\nYour message\nEND` : `<event topic="${shown}">Your message</event>`,
    ),
    `Later turns see that message and the files, but nothing else that you say.${shown === only ? '' : ' For TOPIC, choose:'}`,
    topics.map((topic) => `- \`${topic}\` ${effectOf(topic, input)}`).join('\n'),
    isAnyChecked && `vralphy runs these checks itself, so run them first:\n${fenced(input.checks.join('\n'))}`,
  );
}

function effectOf(topic: string, input: BriefInput): string {
  const { collection, state } = input;
  if (topic === TOPICS.question) return 'puts your message to the owner as a question. They may not be there.';
  const to = destinationOf(collection, topic);
  const unseen = collection.required.filter((needed) => !state.seen.includes(needed));
  const effects = {
    complete: 'ends the run, and its message is shown to the owner. Emit it only when the whole objective is met.',
    cancel: 'gives the run up. Say why in the message.',
    coordinator: 'is taken by no role, so a coordinating turn decides what comes next.',
  };
  const width = typeof to === 'string' ? 1 : to.concurrency;
  return joined(' ', [
    typeof to === 'string'
      ? effects[to]
      : `goes to the ${to.id}${to.description ? `: ${gist(to.description, 300).replace(/\.?$/, '.')}` : '.'}`,
    width > 1 &&
      `To start several, ${width} at a time, give each its message in one command instead: \`vralphy emit ${topic} --payloads 'one' 'two'\`.`,
    to === 'complete' && unseen.length > 0 && `It is refused until these have been emitted: ${unseen.join(', ')}.`,
    isChecked(topic, input) && 'It is refused unless the checks pass.',
    collection.events.get(topic)?.on_publish,
  ]);
}

function isChecked(topic: string, { collection, checks }: BriefInput): boolean {
  return checks.length > 0 && collection.checked.some((pattern) => matches(pattern, topic));
}
