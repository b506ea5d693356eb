import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

const PAGES = {
  '/': ['index.html', 'text/html'],
  '/app.js': ['app.js', 'text/javascript'],
  '/view.js': ['view.js', 'text/javascript'],
};

export function createApp(dataDir) {
  mkdirSync(dataDir, { recursive: true });
  const file = join(dataDir, 'notes.json');
  const board = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { nextId: 1, notes: [] };
  const sorted = () => board.notes.toSorted((a, b) => b.pinned - a.pinned || b.id - a.id);

  async function api(request) {
    if (request.url === '/api/notes' && request.method === 'GET') return [200, sorted()];
    if (request.url === '/api/notes' && request.method === 'POST') {
      const { text } = await json(request);
      if (typeof text !== 'string' || text.trim() === '') return [400, { error: 'text is required' }];
      const note = { id: board.nextId++, text, pinned: false };
      board.notes.push(note);
      return [201, note];
    }
    const [, id, pin] = /^\/api\/notes\/(\d+)(\/pin)?$/.exec(request.url) ?? [];
    const note = board.notes.find((each) => each.id === Number(id));
    if (note && pin && request.method === 'POST') {
      note.pinned = !note.pinned;
      return [200, note];
    }
    if (note && !pin && request.method === 'DELETE') {
      board.notes.splice(board.notes.indexOf(note), 1);
      return [200, note];
    }
    return [404, { error: 'not found' }];
  }

  return createServer(async (request, response) => {
    const page = PAGES[request.url.split('?')[0]];
    if (page) {
      response.writeHead(200, { 'content-type': `${page[1]}; charset=utf-8` });
      return response.end(readFileSync(new URL(`../public/${page[0]}`, import.meta.url)));
    }
    const [status, body] = await api(request).catch(() => [400, { error: 'bad request' }]);
    if (request.method !== 'GET') writeFileSync(file, JSON.stringify(board));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
}
