import { anyOrder, onText } from './lib.mjs';

anyOrder(onText('abc123def 4abc 56 def7'), ['2 abc', '2 def']);
anyOrder(onText('well-known snake_case'), ['1 well', '1 known', '1 snake', '1 case']);
for (const separator of [' \t\r\n\u00a0', '0123456789٣', '!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~', '—–…“”«»¿。']) {
  const text = [...separator].map((mark) => `up${mark}down`).join(' ');
  anyOrder(onText(text), [`${separator.length} up`, `${separator.length} down`]);
}
anyOrder(onText('123 ... 4.5 --\n'), []);
