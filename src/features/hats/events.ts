import { parseRecord } from '../../formats/json.ts';
import { plainText } from '../../formats/text.ts';

export const MAX_PAYLOAD_CHARS = 100_000;

/** An event as `emit` writes it: one line of JSON. */
export interface HatEvent {
  topic: string;
  payload: string;
  /** Shared by the events of one wave. */
  wave?: string;
}

export function eventLine({ topic, payload, wave }: HatEvent, ts: string): string {
  return `${JSON.stringify({ topic, payload, ts, wave_id: wave })}\n`;
}

/** Agents sometimes write the file themselves, so a line may be anything. */
export function readEvents(text: string): { events: HatEvent[]; malformed: number } {
  const read = plainText(text)
    .split('\n')
    .filter((line) => line.trim())
    .map(eventIn);
  const events = read.filter((event) => event !== null);
  return { events, malformed: read.length - events.length };
}

function eventIn(line: string): HatEvent | null {
  const { topic, payload, wave_id: wave } = parseRecord(line);
  if (typeof topic !== 'string' || !topic.trim()) return null;
  const text = typeof payload === 'string' ? payload : JSON.stringify(payload ?? undefined);
  return { topic, payload: text ?? '', ...(typeof wave === 'string' && { wave }) };
}

/** For an agent with no shell: `<event topic="build.done">payload</event>`, starting a line of its last message. */
export function taggedEvents(message: string): HatEvent[] {
  return message
    .split('</event>')
    .slice(0, -1)
    .flatMap((piece) => {
      const [, topic, payload = ''] = /^<event topic="([^"\s]+)"[^>\n]*>([\s\S]*)/m.exec(piece) ?? [];
      return topic ? { topic, payload: payload.trim() } : [];
    });
}
