import { book, get, gives, holds, oddRooms, roomPath, same } from './api.mjs';

// Books out of order, so that creation, room, title, end and time of day each give a wrong order. Gives the right one.
async function scatter() {
  const d = await book('Oak', '14:00', '15:00', 'B');
  const f = await book('Oak', '2026-01-01T07:00:00Z', '2026-01-01T08:00:00Z', 'A');
  const c = await book('Oak', '09:00:01', '10:00', 'E');
  const e = await book('Elm', '2025-03-02T06:00:00Z', '2025-03-02T07:00:00Z', 'C');
  const b = await book('Elm', '09:00', '18:00', 'F');
  const a = await book('Oak', '2024-12-31T20:00:00Z', '2024-12-31T21:00:00Z', 'D');
  return [a, b, c, d, e, f];
}

export async function all() {
  await gives('/bookings', [], 'nothing is booked');
  await gives('/bookings', await scatter(), 'booked out of order');
}

export async function oneRoom() {
  const ordered = await scatter();
  for (const room of ['Oak', 'Elm']) {
    await gives(roomPath(room), ordered.filter((b) => b.room === room), 'booked out of order');
  }
}

export async function names() {
  const made = [];
  for (const room of ['Oak', 'Oak 2', 'Big Oak', ...oddRooms]) made.push(await book(room, '09:00', '10:00'));
  for (const booking of made) await gives(roomPath(booking.room), [booking], 'each room has one booking');
  await gives('/bookings?room=Board+room', [made[3]], 'a space sent as a form sends it');
  for (const room of ['Pine', 'Oa', 'toString']) await gives(roomPath(room), [], 'that room has no booking');
}

export async function manyWithTies() {
  const made = [];
  for (let i = 0; i < 120; i++) made.push(await book(`Room ${i}`, `1${(i * 7) % 10}:00`, '20:00'));
  await holds('/bookings', made, 'after 120 bookings');
  const starts = (await get(200, '/bookings')).map((b) => b.start);
  same('GET /bookings, and read the starts', starts, made.map((b) => b.start).sort());
}
