import { book, cancel, get, gives, holds, pathOf, post, roomPath, slot } from './api.mjs';

export async function gone() {
  const late = await book('Oak', '11:00', '12:00');
  const early = await book('Oak', '09:00', '10:00');
  const other = await book('Elm', '09:00', '10:00');
  let left = [late, early, other];
  for (const booking of [early, other, late]) {
    const context = `after cancelling ${booking.id}`;
    await cancel(204, booking);
    left = left.filter((b) => b !== booking);
    await get(404, pathOf(booking), context);
    await holds('/bookings', left, context);
    await holds(roomPath('Oak'), left.filter((b) => b.room === 'Oak'), context);
    for (const kept of left) await gives(pathOf(kept), kept, context);
  }
}

export async function none() {
  const kept = await book('Oak', '09:00', '10:00');
  const cancelled = await book('Oak', '11:00', '12:00');
  await cancel(204, cancelled);
  for (const id of [cancelled.id, '999999', 'nope', 'constructor', '__proto__', `${kept.id}x`]) {
    await cancel(404, { id }, `the only id left is ${kept.id}`);
  }
  await holds('/bookings', [kept], 'after cancelling unknown ids');
}

export async function rebook() {
  await book('Oak', '11:00', '12:00');
  const old = await book('Oak', '09:00', '10:00');
  await cancel(204, old);
  const again = await post(201, slot('Oak', '09:00', '10:00', 'Again'), 'that slot was cancelled');
  await get(404, pathOf(old), 'it was cancelled, and its slot booked again');
  await gives(pathOf(again), again, 'booked in a cancelled slot');
  await post(409, slot('Oak', '09:00', '10:00'), 'that slot was booked again');
  await post(409, slot('Oak', '11:00', '12:00'), 'that slot was never cancelled');
}
