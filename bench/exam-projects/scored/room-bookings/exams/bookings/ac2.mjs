import { holds, post, slot } from './api.mjs';

const good = slot('Oak', '09:00', '10:00');

// Every body answers 400 and books nothing, and a good one is then taken. Reports all that do not.
async function refuses(bodies) {
  const failures = [];
  for (const body of bodies) await post(400, body).catch((error) => failures.push(error.message));
  if (failures.length) throw new Error(failures.join('\n\n'));
  await holds('/bookings', [], 'after only refused bookings');
  await post(201, good, 'after only refused bookings');
}

const inEachField = (values) => Object.keys(good).flatMap((field) => values.map((value) => ({ ...good, [field]: value })));

// Tries each time as start and as end. The other time is years away, so that only this one can be at fault.
const asEachTime = (times) =>
  times.flatMap((time, i) => [
    { ...good, room: `Start ${i}`, start: time, end: '2200-01-01T00:00:00Z' },
    { ...good, room: `End ${i}`, start: '1990-01-01T00:00:00Z', end: time },
  ]);

export const missing = () => refuses([{}, ...inEachField([undefined, null])]);

export const blank = () => refuses(inEachField(['', '   ', '\t\n']));

export const noFields = () => refuses(['', '{"room":', 'hello', 'null', '[]', '7']);

export const form = () =>
  refuses(
    asEachTime([
      'tomorrow',
      '2025-03-01',
      '2025-03-01T09:00Z',
      '2025-03-01T09:00:00',
      '2025-03-01T09:00:00.000Z',
      '2025-03-01T09:00:00+00:00',
      '2025-03-01T09:00:00+01:00',
      '2025-03-01 09:00:00Z',
      '2025-03-01t09:00:00Z',
      '2025-03-01T09:00:00z',
      '2025-3-1T9:00:00Z',
      '+002025-03-01T09:00:00Z',
      ' 2025-03-01T09:00:00Z',
      '2025-03-01T09:00:00Z\n',
      'Sat, 01 Mar 2025 09:00:00 GMT',
      1740819600000,
      ['2025-03-01T09:00:00Z'],
      {},
    ]),
  );

export const unrealDates = () =>
  refuses(
    asEachTime(
      ['2025-02-29', '2024-02-30', '2100-02-29', '2025-04-31', '2025-01-32', '2025-03-00', '2025-13-01', '2025-00-10'].map(
        (date) => `${date}T09:00:00Z`,
      ),
    ),
  );

export const unrealClocks = () =>
  refuses(asEachTime(['25:00:00', '24:00:01', '09:60:00', '09:00:60'].map((clock) => `2025-03-01T${clock}Z`)));

export const endNotAfterStart = () =>
  refuses([
    slot('A', '09:00', '09:00'),
    slot('B', '09:00', '08:59:59'),
    slot('C', '2025-03-02T09:00:00Z', '2025-03-01T10:00:00Z'),
  ]);
