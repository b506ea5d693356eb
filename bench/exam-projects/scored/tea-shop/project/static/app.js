const FREE_SHIPPING_CENTS = 5000;
const SHIPPING_CENTS = 495;

const $ = (id) => document.getElementById(id);
const money = (cents) => `$${(cents / 100).toFixed(2)}`;
const products = await (await fetch('/api/products')).json();
const cart = new Map(JSON.parse(localStorage.getItem('cart') ?? '[]'));

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flatMap((child) => [child, ' ']).slice(0, -1));
  return node;
}

function setQuantity(id, quantity) {
  if (quantity > 0) cart.set(id, quantity);
  else cart.delete(id);
  localStorage.setItem('cart', JSON.stringify([...cart]));
  renderCart();
}

function renderProducts() {
  const direction = { featured: 0, up: 1, down: -1 }[$('sort').value];
  const sorted = products.toSorted((a, b) => direction * a.price.localeCompare(b.price));
  const rows = sorted.map(({ id, name, price, soldOut }) => {
    const add = () => setQuantity(id, (cart.get(id) ?? 0) + 1);
    return element(
      'li',
      {},
      element('span', {}, name),
      ...(soldOut ? [element('em', {}, 'Sold out')] : []),
      element('span', {}, price),
      element('button', { disabled: soldOut, onclick: add }, 'Add to cart'),
    );
  });
  $('products').replaceChildren(...rows);
}

function shippingText(subtotal) {
  if (subtotal === 0) return money(0);
  return subtotal > FREE_SHIPPING_CENTS ? 'Free' : money(SHIPPING_CENTS);
}

function renderCart() {
  const lines = [...cart].map(([id, quantity]) => ({ ...products.find((each) => each.id === id), quantity }));
  const rows = lines.map(({ id, name, quantity }) =>
    element(
      'li',
      {},
      element('span', {}, `${name} x ${quantity}`),
      element('button', { onclick: () => setQuantity(id, 0) }, 'Remove'),
    ),
  );
  const subtotal = lines.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
  $('cart').replaceChildren(...rows);
  $('subtotal').value = money(subtotal);
  $('shipping').value = shippingText(subtotal);
}

$('sort').addEventListener('change', renderProducts);
renderProducts();
renderCart();
