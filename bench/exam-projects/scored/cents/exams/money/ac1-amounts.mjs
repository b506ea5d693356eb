import { returns } from './check.mjs';

for (const [text, cents] of [
  ['1,234.56', 123456], ['7', 700], ['0', 0], ['0.00', 0], ['0.05', 5], ['007', 700], ['08.09', 809],
  ['999.99', 99999], ['1000', 100000], ['1,000', 100000], ['12,345', 1234500], ['123,456.78', 12345678],
  ['1234567.89', 123456789], ['1,234,567.89', 123456789], ['1,000,000,000', 100000000000],
  ['90,071,992,547,409.91', 9007199254740991], ['80000000000000.07', 8000000000000007],
]) returns('parse', [text], cents);

// Every amount up to $20, including those that floats hold badly, such as 0.29 and 19.99.
for (let cents = 0; cents <= 2000; cents++) {
  returns('parse', [`${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, '0')}`], cents);
}
