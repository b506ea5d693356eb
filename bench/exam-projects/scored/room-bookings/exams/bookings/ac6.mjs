// Each export is one life of the server: run.sh restarts it between them.
import { readFileSync, writeFileSync } from 'node:fs';
import { answers, book, cancel, givesBack, holds, list, lists, pathOf, refused, roomPath, same, slot } from './lib.mjs';

const notes = `${process.env.VRALPHY_EXAM_DATA}/exam-notes.json`;
const remember = (value) => writeFileSync(notes, JSON.stringify(value));
const recall = () => JSON.parse(readFileSync(notes, 'utf8'));

export async function fill() {
  const made = [await book(slot('14:00', '15:00')), await book(slot('09:00', '10:00'))];
  const rooms = ['Cedar', 'Café 会議室', '101', 'Birch'];
  made.push(...(await Promise.all(rooms.map((room) => book(slot('09:00', '10:00', room, 'Q1 "plan" 🎉'))))));
  remember({ made, all: await list(), atlas: await list(roomPath('Atlas')) });
}

export async function unchanged() {
  const { made, all, atlas } = recall();
  await lists(roomPath('Atlas'), atlas);
  await lists('/bookings', all);
  for (const booking of made) await givesBack(booking);
  await refused(409, slot('09:00', '10:00'));
}

export async function cancelOne() {
  const cancelled = await book(slot('09:00', '10:00'));
  const kept = await book(slot('11:00', '12:00'));
  await cancel(cancelled);
  remember({ cancelled, kept });
}

export async function stillCancelled() {
  const { cancelled, kept } = recall();
  await answers(404, 'GET', pathOf(cancelled));
  await holds([kept]);
  await cancel(kept);
}

export async function stillEmpty() {
  await holds([]);
  await book(slot('09:00', '10:00'));
}

export async function cancelNewest() {
  const made = [await book(slot('09:00', '10:00')), await book(slot('09:00', '10:00', 'Birch'))];
  await cancel(made[1]);
  remember(made);
}

export async function idsStillNew() {
  const used = recall().map((b) => b.id);
  for (const room of ['Fir', 'Grove', 'Hazel']) {
    const booking = await book(slot('09:00', '10:00', room));
    same(`POST after a restart got id ${booking.id}; ids given earlier: ${used}. It is new`, !used.includes(booking.id), true);
    await givesBack(booking);
    used.push(booking.id);
  }
}
