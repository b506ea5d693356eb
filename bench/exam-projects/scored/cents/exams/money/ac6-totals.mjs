import { gives } from './check.mjs';

gives('sum', [[]], 0);
gives('sum', [[42]], 42);
gives('sum', [[100, 0, 250, 100]], 450);
gives('sum', [[500, -500]], 0);
gives('sum', [[100, -250, -5]], -155);
gives('sum', [[3000000000, 4000000001]], 7000000001);
gives('sum', [Array(10000).fill(199)], 1990000);
