const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const UNITS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: MINUTE, h: HOUR, d: DAY };
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const EPOCH = /\|(\d{10})\b/;
const UTC_TIME = /resets (\d{4}-\d\d-\d\d) (\d\d:\d\d) UTC/;
const DELAY = /(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+,? ?(?:and )?){1,4})/i;
const DATE = `(?<month>${MONTHS.join('|')})[a-z]* (?<day>\\d{1,2})[a-z]*,? (?:(?<year>\\d{4}),? )?(?:at )?`;
const TIME = '(?<hour>\\d{1,2})(?=:|\\s?[ap]m)(?::(?<minute>\\d\\d))?\\s?(?<half>[ap]m)?(?: \\((?<zone>[\\w/+-]+)\\))?';
const CLOCK = new RegExp(`(?:again|resets?) (?:at |on )?(?:${DATE})?${TIME}`, 'i');

/** When an engine's error message says that calls will be taken again, in epoch milliseconds. */
export function resetTimeIn(message: string, now: number): number | undefined {
  const epoch = EPOCH.exec(message)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const [, day, time] = UTC_TIME.exec(message) ?? [];
  if (day) return Date.parse(`${day}T${time}Z`) + MINUTE;
  const clock = CLOCK.exec(message)?.groups;
  if (clock) return clockTime(clock, now);
  const delay = durationOf(DELAY.exec(message)?.[1] ?? '');
  return delay > 0 ? now + delay : undefined;
}

function durationOf(text: string): number {
  const parts = [...text.toLowerCase().matchAll(/([\d.]+) ?(ms|[smhd])/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS[unit] ?? 0), 0);
}

function clockTime(clock: Record<string, string | undefined>, now: number): number {
  const { month, day, year, hour, minute = 0, half, zone } = clock;
  const today = new Date(now + offsetAt(now, zone));
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour);
  const occurrence = (later: number) => {
    const years = Number(year ?? today.getUTCFullYear() + (month ? later : 0));
    const months = month ? MONTHS.indexOf(month.toLowerCase()) : today.getUTCMonth();
    // The seconds are cut from the stated time, so only the end of that minute is surely past the reset.
    const wall = Date.UTC(years, months, Number(day ?? today.getUTCDate() + later), hours, Number(minute) + 1);
    return wall - offsetAt(wall - offsetAt(wall, zone), zone);
  };
  // A time within the last hour means that the reset has just happened, not that it is tomorrow or next year.
  return occurrence(0) > now - HOUR ? occurrence(0) : occurrence(1);
}

/** How far a zone's clocks are ahead of UTC. An absent or unknown zone is the local one. */
function offsetAt(time: number, timeZone: string | undefined): number {
  try {
    const wall = Date.parse(`${new Date(time).toLocaleString('sv-SE', { timeZone }).replace(' ', 'T')}Z`);
    return Math.round((wall - time) / MINUTE) * MINUTE;
  } catch {
    return offsetAt(time, undefined);
  }
}
