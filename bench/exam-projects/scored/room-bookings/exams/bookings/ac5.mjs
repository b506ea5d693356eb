import { answers, book, cancel, givesBack, holds, pathOf, refused, roomPath, slot } from './lib.mjs';

export async function gone() {
  const late = await book(slot('14:00', '15:00'));
  const early = await book(slot('09:00', '10:00'));
  const other = await book(slot('14:00', '15:00', 'Birch'));
  await holds([late, early, other]);
  await cancel(late);
  await answers(404, 'GET', pathOf(late));
  await holds([early, other]);
  await holds([early], roomPath('Atlas'));
  await givesBack(early);
  await givesBack(other);
}

export async function noneToCancel() {
  await answers(404, 'DELETE', '/bookings/1');
  const first = await book(slot('09:00', '10:00'));
  const second = await book(slot('11:00', '12:00'));
  for (const id of ['999999', 'constructor', `${first.id}x`]) await answers(404, 'DELETE', `/bookings/${id}`);
  await cancel(first);
  await answers(404, 'DELETE', pathOf(first));
  await holds([second]);
}

export async function bookAgain() {
  const kept = slot('11:00', '12:00');
  const freed = slot('09:00', '10:00');
  await book(kept);
  await cancel(await book(freed));
  await givesBack(await book(freed));
  await refused(409, freed);
  await refused(409, kept);
}
