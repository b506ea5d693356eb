// Each scenario is a series of these steps, with a restart between them.
import { readFileSync, writeFileSync } from 'node:fs';
import { book, cancel, check, get, gives, holds, oddRooms, pathOf, post, roomPath, show, slot } from './api.mjs';

const notes = `${process.env.VRALPHY_EXAM_DATA}/seen.json`;
const remember = (value) => writeFileSync(notes, show(value));
const recall = () => JSON.parse(readFileSync(notes, 'utf8'));

async function rememberViews(made) {
  const views = {};
  for (const path of ['/bookings', ...made.map(pathOf), ...made.map((b) => roomPath(b.room))]) views[path] = await get(200, path);
  remember(views);
}

export async function fill() {
  const made = [await book('Oak', '14:00', '15:00'), await book('Oak', '09:00', '10:00')];
  for (const room of oddRooms) made.push(await book(room, '09:00', '10:00', 'Two\n"lines" é 🙂'));
  made.push(await book('Oak', '07:00', '08:00'));
  await rememberViews(made);
}

export async function fillAtOnce() {
  await rememberViews(await Promise.all(Array.from({ length: 30 }, (_, i) => book(`Room ${i}`, '09:00', '10:00'))));
}

export async function sameViews() {
  for (const [path, before] of Object.entries(recall())) await gives(path, before, 'as before the restart');
}

export async function stillTaken() {
  await post(409, slot('Oak', '09:30', '10:30'), 'Oak was booked 09:00-10:00 before the restart');
  await post(201, slot('Oak', '10:00', '11:00'), 'after a restart; it only touches another booking');
}

export async function addMore() {
  const before = recall()['/bookings'];
  const added = await book('Pine', '16:00', '17:00');
  const used = before.map((b) => String(b.id));
  check(!used.includes(String(added.id)), 'POST /bookings after a restart', `an id not in ${show(used)}`, show(added));
  await holds('/bookings', [...before, added], 'booked one more after a restart');
  await rememberViews([...before, added]);
}

// Books three slots, and cancels those at the given places.
async function bookAndCancel(...places) {
  const made = [await book('Oak', '09:00', '10:00'), await book('Oak', '10:00', '11:00'), await book('Oak', '11:00', '12:00')];
  const cancelled = places.map((place) => made[place]);
  for (const booking of cancelled) await cancel(204, booking);
  remember({ cancelled, kept: made.filter((b) => !cancelled.includes(b)) });
}
export const cancelMiddle = () => bookAndCancel(1);
export const cancelNewest = () => bookAndCancel(2);
export const cancelAll = () => bookAndCancel(0, 1, 2);

export async function stillCancelled() {
  const { cancelled, kept } = recall();
  const context = 'it was cancelled before the restart';
  await holds('/bookings', kept, `booked three, cancelled ${show(cancelled.map((b) => b.id))}, then restarted`);
  for (const booking of cancelled) {
    await get(404, pathOf(booking), context);
    await cancel(404, booking, context);
  }
  for (const { room, start, end } of cancelled) await post(201, slot(room, start, end), context);
}

export async function idsNotReused() {
  const { cancelled, kept } = recall();
  const added = await book('Elm', '15:00', '16:00', 'Someone else');
  const used = [...kept, ...cancelled].map((b) => String(b.id));
  const did = `booked ids ${show(used)}, cancelled ${show(cancelled.map((b) => b.id))}, restarted, then POST /bookings`;
  check(!used.includes(String(added.id)), did, 'a new id, as without a restart, so that a cancelled id stays 404', show(added));
}
