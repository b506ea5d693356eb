import { gives } from './check.mjs';

gives('parse', ['1.5'], 150);
gives('parse', ['0.1'], 10);
gives('parse', ['7.0'], 700);
gives('parse', ['1,234.5'], 123450);
for (let cents = 0; cents <= 2000; cents++) {
  const text = `${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, '0')}`;
  gives('parse', [text], cents);
}
