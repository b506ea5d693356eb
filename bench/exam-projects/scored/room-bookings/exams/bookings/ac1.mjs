import { book, check, get, gives, oddRooms, pathOf, post, same, show, slot } from './api.mjs';

async function roundTrip(inputs) {
  const made = [];
  for (const input of inputs) {
    const did = `POST /bookings ${show(input)}`;
    const booking = await post(201, input);
    const { id, room, title, start, end } = booking;
    same(did, { room, title, start, end }, input);
    const used = made.map((b) => String(b.id));
    check((id ?? '') !== '' && !used.includes(String(id)), did, `an id, and none of ${show(used)}`, show(booking));
    made.push(booking);
  }
  for (const booking of made) await gives(pathOf(booking), booking, 'after booking it');
}

export const create = () => roundTrip(Array.from({ length: 12 }, (_, i) => slot(`Room ${i}`, '09:00', '10:00', `Talk ${i}`)));

export const names = () => roundTrip(oddRooms.map((room) => slot(room, '09:00', '10:00', `"Q1" <plan> \\ é 🙂 ${room}`)));

export const times = () =>
  roundTrip([
    slot('A', '09:00:00', '09:00:01'),
    slot('B', '2024-02-29T00:00:00Z', '2024-02-29T23:59:59Z'),
    slot('C', '2000-02-29T09:00:00Z', '2000-02-29T10:00:00Z'),
    slot('D', '2099-12-31T23:00:00Z', '2100-01-02T01:00:00Z'),
    slot('E', '1970-01-01T00:00:00Z', '1970-01-01T01:00:00Z'),
  ]);

export async function unknown() {
  const booking = await book('Oak', '09:00', '10:00');
  await gives(pathOf(booking), booking, 'after booking it');
  for (const id of ['999999', 'nope', 'constructor', '__proto__', `${booking.id}x`]) {
    await get(404, pathOf({ id }), `the only id is ${booking.id}`);
  }
}
