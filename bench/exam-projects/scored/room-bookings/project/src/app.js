import { HttpError, jsonServer } from './http.js';
import { openStore } from './store.js';

const isText = (value) => typeof value === 'string' && value.trim() !== '';
const isTime = (value) => isText(value) && new Date(value).toJSON()?.replace('.000Z', 'Z') === value && value.length === 20;

function validated({ room, title, start, end }) {
  if (!isText(room) || !isText(title)) throw new HttpError(400, 'room and title are required');
  if (!isTime(start) || !isTime(end)) throw new HttpError(400, 'start and end must be UTC times');
  if (end <= start) throw new HttpError(400, 'end must be after start');
  return { room, title, start, end };
}

function clashes(wanted, other) {
  const startsDuring = wanted.start >= other.start && wanted.start < other.end;
  const endsDuring = wanted.end > other.start && wanted.end <= other.end;
  return startsDuring || endsDuring;
}

export function createApp(dataDir) {
  const store = openStore(dataDir);

  function find(id) {
    if (!store.get(id)) throw new HttpError(404, 'no such booking');
    return store.get(id);
  }

  function book({ body }) {
    const wanted = validated(body);
    if (store.list(wanted.room).some((other) => clashes(wanted, other))) throw new HttpError(409, 'the room is taken');
    return [201, store.add(wanted)];
  }

  function cancel({ params: [id] }) {
    store.remove(find(id).id);
    return [204];
  }

  return jsonServer([
    ['POST', /^\/bookings$/, book],
    ['GET', /^\/bookings$/, ({ query }) => [200, store.list(query.get('room'))]],
    ['GET', /^\/bookings\/([^/]+)$/, ({ params: [id] }) => [200, find(id)]],
    ['DELETE', /^\/bookings\/([^/]+)$/, cancel],
  ]);
}
