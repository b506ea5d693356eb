import { gives, throws } from './check.mjs';

gives('parse', ['12.34'], 1234); // refusing everything is no pass
for (const text of ['', 'abc', '12abc', '12.34USD', '1.5k', 'USD12', '1.234', '1.500', '-0.001', '1,234.5678']) {
  throws('parse', [text], TypeError);
}
