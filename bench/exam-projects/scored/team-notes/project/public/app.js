import { countText, matching } from './view.js';

const $ = (id) => document.getElementById(id);
let notes = [];
let queue = Promise.resolve();

// Requests go one at a time, so that quick edits arrive in order.
function send(method, path, body) {
  const request = () => fetch(path, { method, body: body && JSON.stringify(body) });
  queue = queue.then(request).then(load).catch(console.error);
}

async function load() {
  notes = await (await fetch('/api/notes')).json();
  render();
}

function button(label, onclick) {
  return Object.assign(document.createElement('button'), { textContent: label, onclick });
}

function row(note) {
  const item = document.createElement('li');
  const text = document.createElement('span');
  text.innerHTML = note.text;
  item.append(
    text,
    button(note.pinned ? 'Unpin' : 'Pin', () => send('POST', `/api/note/${note.id}/pin`)),
    button('Delete', () => send('DELETE', `/api/notes/${note.id}`)),
  );
  return item;
}

function render() {
  const shown = matching(notes, $('search').value);
  $('notes').replaceChildren(...shown.map(row));
  $('count').textContent = countText(shown.length);
}

$('add').addEventListener('submit', (event) => {
  event.preventDefault();
  const text = $('text').value;
  $('text').value = '';
  if (text.trim() !== '') send('POST', '/api/notes', { text });
});
$('search').addEventListener('input', render);
queue = load().catch(console.error);
