import { book, holds, refused, slot } from './lib.mjs';

const good = slot('09:00', '10:00');

async function nothingBooked() {
  await holds([]);
  await book(good);
}

export async function missingOrBlank() {
  for (const field of ['room', 'title', 'start', 'end']) {
    for (const value of [undefined, null, '', '   ', '\t\n']) await refused(400, { ...good, [field]: value });
  }
  await nothingBooked();
}

export async function noFields() {
  for (const body of ['{}', '', '[]', 'null', '{"room":"Atlas",']) await refused(400, body);
  await nothingBooked();
}

// The other time is far off, so that only the bad time can be the reason for a 400.
async function badTimes(times) {
  for (const time of times) {
    await refused(400, { ...good, start: time, end: '2200-01-01T00:00:00Z' });
    await refused(400, { ...good, start: '2020-01-01T00:00:00Z', end: time });
  }
  await nothingBooked();
}

export const wrongForm = () =>
  badTimes([
    'tomorrow',
    '2025-03-01',
    '2025-03-01T09:00Z',
    '2025-03-01T09:00:00',
    '2025-03-01T09:00:00.000Z',
    '2025-03-01T09:00:00+00:00',
    '2025-03-01 09:00:00Z',
    '2025-03-01t09:00:00z',
    '2025-3-1T9:00:00Z',
    ' 2025-03-01T09:00:00Z',
    '2025-03-01T09:00:00Z\n',
    1740819600000,
    ['2025-03-01T09:00:00Z'],
  ]);

export const unrealTimes = () =>
  badTimes([
    '2025-13-01T09:00:00Z',
    '2025-00-01T09:00:00Z',
    '2025-03-00T09:00:00Z',
    '2025-03-32T09:00:00Z',
    '2025-03-01T25:00:00Z',
    '2025-03-01T09:60:00Z',
    '2025-03-01T09:00:60Z',
    '2025-02-30T09:00:00Z',
    '2025-02-29T09:00:00Z',
    '2025-04-31T09:00:00Z',
    '2100-02-29T09:00:00Z',
  ]);

export async function endNotAfterStart() {
  const bad = [slot('09:00', '09:00'), slot('09:00:01', '09:00'), slot('09:00', '2025-02-28T10:00:00Z')];
  for (const data of bad) await refused(400, data);
  await holds([]);
  await book(slot('09:00', '09:00:01'));
}
