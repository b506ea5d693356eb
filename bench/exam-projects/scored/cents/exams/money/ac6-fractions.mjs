import { gives, throws } from './check.mjs';

gives('sum', [[1, 2, 3]], 6); // refusing everything is no pass
for (const amounts of [[1.5], [1.5, 2, 3], [1, 2.5, 3], [1, 2, -0.01], [0.5, 0.5], [1.5, -1.5]]) {
  throws('sum', [amounts], RangeError);
}
