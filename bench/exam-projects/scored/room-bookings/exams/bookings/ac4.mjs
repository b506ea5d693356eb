import { book, holds, list, lists, roomPath, same, slot } from './lib.mjs';

export async function all() {
  await lists('/bookings', []);
  const noon = await book(slot('12:00', '13:00', 'Atlas', 'A'));
  const nextYear = await book(slot('2026-01-01T07:00:00Z', '2026-01-01T08:00:00Z', 'Birch', 'B'));
  const long = await book(slot('08:00', '18:00', 'Cedar', 'C'));
  const nine = await book(slot('09:00', '10:00', 'Atlas', 'D'));
  await lists('/bookings', [long, nine, noon, nextYear]);
  const tie = await book(slot('09:00', '09:30', 'Birch', 'E'));
  const expected = [long, nine, tie, noon, nextYear];
  await holds(expected);
  const starts = (bookings) => bookings.map((b) => b.start);
  same('GET /bookings with a tie: start times', starts(await list()), starts(expected));
}

export async function oneRoomInOrder() {
  const noon = await book(slot('12:00', '13:00'));
  const nextDay = await book(slot('2025-03-02T07:00:00Z', '2025-03-02T08:00:00Z'));
  await book(slot('10:00', '11:00', 'Birch'));
  const nine = await book(slot('09:00', '10:00'));
  await lists(roomPath('Atlas'), [nine, noon, nextDay]);
}

export async function roomNames() {
  const rooms = ['Room 1', 'Room 10', 'R&D', 'C++', 'Café 会議室', '100%', 'A=B?/#2', '101', 'constructor'];
  const made = [];
  for (const room of rooms) made.push(await book(slot('09:00', '10:00', room)));
  for (const booking of made) await lists(roomPath(booking.room), [booking]);
  await lists('/bookings?room=Room+1', [made[0]]);
  await lists(roomPath('Room'), []);
  await holds(made);
}
