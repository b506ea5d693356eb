import { gives, throws } from './check.mjs';

gives('sum', [[100, 200]], 300); // refusing everything is no pass
for (const entry of ['5', 'abc', '', null, undefined, true, NaN, Infinity, -Infinity, {}, [5]]) {
  throws('sum', [[entry]], RangeError);
  throws('sum', [[100, entry, 200]], RangeError);
}
