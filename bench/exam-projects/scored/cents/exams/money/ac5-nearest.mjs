import { gives } from './check.mjs';

gives('percentOf', [999, 15], 150); // 149.85
gives('percentOf', [1001, 15], 150); // 150.15
gives('percentOf', [149, 1], 1);
gives('percentOf', [151, 1], 2);
gives('percentOf', [-999, 15], -150);
gives('percentOf', [-149, 1], -1);
gives('percentOf', [-151, 1], -2);
gives('percentOf', [-1, 10], 0);
gives('percentOf', [0, 15], 0);
gives('percentOf', [999, 0], 0);
gives('percentOf', [999, 100], 999);
gives('percentOf', [999, 200], 1998);
gives('percentOf', [12345678901, 7], 864197523); // 864197523.07
