import { gives } from './check.mjs';

gives('split', [100, 3], [34, 33, 33]);
gives('split', [100, 4], [25, 25, 25, 25]);
gives('split', [101, 2], [51, 50]);
gives('split', [999, 1], [999]);
gives('split', [1, 1], [1]);
gives('split', [10000000000, 3], [3333333334, 3333333333, 3333333333]);
