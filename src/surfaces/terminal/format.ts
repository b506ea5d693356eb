export { dotted, duration, inert, spending, tokens } from '../../app/phrasing.ts';

export function timeOfDay(epochMs: number): string {
  return new Date(epochMs).toTimeString().slice(0, 5);
}

/** With the day, where the time alone would mislead. */
export function moment(epochMs: number, now: number): string {
  const day = Math.abs(epochMs - now) < 23 * 3_600_000 ? '' : `${new Date(epochMs).toDateString().slice(4, 10)} `;
  return day + timeOfDay(epochMs);
}
