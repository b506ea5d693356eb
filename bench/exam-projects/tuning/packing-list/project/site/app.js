import { progress, withItem, withoutItem } from './list.js';

const $ = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
let items = JSON.parse(localStorage.getItem('items') ?? '[]');

function update(next) {
  items = next;
  localStorage.setItem('items', JSON.stringify(items));
  render();
}

function row(item, index) {
  const toggle = () => update(items.map((each) => (each === item ? { ...item, packed: !item.packed } : each)));
  const label = create('label');
  label.append(create('input', { type: 'checkbox', checked: item.packed, onchange: toggle }), item.name);
  const node = create('li', { className: item.packed ? 'packed' : '' });
  node.append(label, create('button', { textContent: 'Remove', onclick: () => update(withoutItem(items, index)) }));
  return node;
}

function render() {
  const shown = items.filter((item) => !($('hide').checked && item.packed));
  $('items').replaceChildren(...shown.map(row));
  $('progress').textContent = progress(items);
}

$('add').addEventListener('submit', (event) => {
  event.preventDefault();
  update(withItem(items, $('name').value));
  $('name').value = '';
});
$('hide').addEventListener('change', render);
render();
