import { answers, book, cancel, givesBack, same, slot } from './lib.mjs';

export async function roundTrip() {
  const made = [
    await book(slot('09:00', '10:00')),
    await book(slot('11:00:07', '11:00:08', 'Café 会議室 #2/B', 'Q1 "plan" \\ review 🎉')),
    await book(slot('2024-02-29T23:00:00Z', '2024-03-01T00:00:00Z', '101', '0')),
    await book(slot('2025-12-31T23:59:59Z', '2026-01-02T08:00:00Z', 'constructor')),
  ];
  same('Different ids among four bookings', new Set(made.map((b) => b.id)).size, 4);
  for (const booking of made) await givesBack(booking);
}

export async function unknownId() {
  await answers(404, 'GET', '/bookings/1');
  const booking = await book(slot('09:00', '10:00'));
  for (const id of ['999999', 'nope', 'constructor', `${booking.id}x`]) await answers(404, 'GET', `/bookings/${id}`);
  await givesBack(booking);
}

export async function newIds() {
  const first = await book(slot('09:00', '10:00'));
  const second = await book(slot('10:30', '11:00'));
  await cancel(first);
  const third = await book(slot('12:00', '13:00'));
  await cancel(third);
  const fourth = await book(slot('14:00', '15:00'));
  const ids = [first, second, third, fourth].map((b) => b.id);
  same(`Four bookings, with cancellations between, got ids ${ids}. Different ids`, new Set(ids).size, 4);
  await givesBack(second);
  await givesBack(fourth);
}
