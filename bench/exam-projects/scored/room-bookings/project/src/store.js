import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function openStore(dir) {
  mkdirSync(dir, { recursive: true });
  const file = join(dir, 'bookings.json');
  const bookings = new Map(existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : []);
  const save = () => writeFileSync(file, JSON.stringify([...bookings]));

  return {
    get: (id) => bookings.get(id),
    list(room) {
      const all = [...bookings.values()];
      if (room) return all.filter((booking) => booking.room === room);
      return all.sort((a, b) => a.start.localeCompare(b.start));
    },
    add(fields) {
      const booking = { id: randomUUID(), ...fields };
      bookings.set(booking.id, booking);
      save();
      return booking;
    },
    remove(id) {
      bookings.delete(id);
    },
  };
}
