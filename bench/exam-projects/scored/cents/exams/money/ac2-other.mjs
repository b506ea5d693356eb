import { gives, throws } from './check.mjs';

gives('parse', ['-5'], -500); // refusing everything is no pass
for (const text of ['-', '.', ' ', '--5', '+5', '5-', '(5)', '$5', '1.2.3', '1..2', '1.-5', '1 234', '12\n34', '1e3', '0x10', 'NaN', 'Infinity', null, undefined]) {
  throws('parse', [text], TypeError);
}
