import { book, call, holds, refused, same, slot } from './lib.mjs';

export async function overlaps() {
  const made = [await book(slot('09:00', '10:00')), await book(slot('14:00', '15:00'))];
  for (const [start, end] of [
    ['09:00', '10:00'],
    ['09:30', '10:30'],
    ['08:30', '09:30'],
    ['09:15', '09:45'],
    ['09:00', '09:30'],
    ['09:30', '10:00'],
    ['09:59:59', '11:00'],
    ['08:00', '09:00:01'],
    ['14:30', '16:00'],
    ['08:00', '10:00'],
    ['09:00', '11:00'],
    ['08:00', '11:00'],
    ['2025-02-28T12:00:00Z', '2025-03-02T08:00:00Z'],
  ]) {
    await refused(409, slot(start, end, 'Atlas', 'Clash'));
  }
  await holds(made);
}

export async function noOverlap() {
  await book(slot('09:00', '10:00'));
  await book(slot('10:00', '11:00'));
  await book(slot('08:00', '09:00'));
  await book(slot('12:00', '13:00'));
  await book(slot('11:00', '12:00'));
  await book(slot('2025-03-02T09:00:00Z', '2025-03-02T10:00:00Z'));
  await book(slot('09:00', '10:00', 'Atlas 2'));
  await refused(409, slot('09:00', '10:00', 'Atlas 2'));
}

export async function atOnce() {
  for (const room of ['Atlas', 'Birch', 'Cedar']) {
    const send = (_, i) => call('POST', '/bookings', slot('09:00', '10:00', room, `Tablet ${i}`));
    const statuses = (await Promise.all(Array.from({ length: 10 }, send))).map((r) => r.status).sort();
    same(`Ten POSTs at once for one slot in ${room}: statuses`, statuses, [201, ...Array(9).fill(409)]);
  }
}
