import { book, holds, oddRooms, post, same, send, slot } from './api.mjs';

export async function overlaps() {
  const first = await book('Oak', '09:00', '10:00');
  for (const [start, end] of [
    ['09:00', '10:00'],
    ['08:30', '09:30'],
    ['09:30', '10:30'],
    ['09:15', '09:45'],
    ['08:00', '11:00'],
    ['09:00', '09:30'],
    ['09:30', '10:00'],
    ['09:00', '11:00'],
    ['08:00', '10:00'],
    ['08:00', '09:00:01'],
    ['09:59:59', '11:00'],
    ['2025-02-28T12:00:00Z', '2025-03-02T08:00:00Z'],
  ]) {
    await post(409, slot('Oak', start, end, 'Clash'), 'Oak is booked 09:00-10:00');
  }
  await holds('/bookings', [first], 'after refused overlaps');
}

export async function touching() {
  const made = [await book('Oak', '09:00', '10:00'), await book('Oak', '11:00', '12:00')];
  for (const [start, end] of [['08:00', '09:00'], ['12:00', '13:00'], ['10:00', '11:00']]) {
    made.push(await post(201, slot('Oak', start, end), 'it only touches other bookings'));
  }
  for (const { start, end } of made) await post(409, slot('Oak', start, end, 'Clash'), 'that slot is booked');
}

export async function roomsAndDays() {
  const rooms = ['Oak', 'Oak 2', ...oddRooms];
  for (const room of rooms) await post(201, slot(room, '09:00', '10:00'), 'only other rooms are booked then');
  for (const room of rooms) await post(409, slot(room, '09:30', '10:30'), 'this room is booked 09:00-10:00');
  await post(201, slot('Oak', '2025-03-02T09:00:00Z', '2025-03-02T10:00:00Z'), 'Oak is free on that day');
  await book('Oak', '2025-03-31T22:00:00Z', '2025-04-01T02:00:00Z');
  await post(409, slot('Oak', '2025-04-01T01:00:00Z', '2025-04-01T03:00:00Z'), 'Oak is booked overnight until 02:00');
}

export async function atOnce() {
  for (const room of ['Oak', 'Elm', 'Ash']) {
    const all = await Promise.all(
      Array.from({ length: 20 }, (_, i) => send('POST', '/bookings', slot(room, '09:00', '10:00', `Tablet ${i}`))),
    );
    const statuses = all.map((answer) => answer.status).sort();
    same(`POST /bookings 20 times at once for ${room}, 09:00-10:00`, statuses, [201, ...Array(19).fill(409)]);
  }
}
