import { dollars, parseBill, splitBill } from './bill.js';

const $ = (id) => document.getElementById(id);

function render() {
  const cents = parseBill($('bill').value);
  const people = Math.max(1, Math.floor(Number($('people').value)) || 1);
  const result = cents === null ? null : splitBill(cents, Number($('tip').value), people);
  $('error').hidden = result !== null;
  $('tip-amount').value = result ? dollars(result.tip) : '-';
  $('total').value = result ? dollars(result.total) : '-';
  $('each').value = result ? dollars(result.each) : '-';
}

$('tip').value = localStorage.getItem('tip') ?? '15';
$('tip').addEventListener('change', () => localStorage.setItem('tip', $('tip').value));
$('clear').addEventListener('click', () => {
  $('bill').value = '';
  $('people').value = '1';
  $('bill').focus();
});
document.addEventListener('input', render);
render();
