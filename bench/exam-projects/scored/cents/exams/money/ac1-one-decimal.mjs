import { returns } from './check.mjs';

for (const [text, cents] of [
  ['1.5', 150], ['0.1', 10], ['7.0', 700], ['19.9', 1990], ['1,234.5', 123450], ['-2.5', -250],
]) returns('parse', [text], cents);
