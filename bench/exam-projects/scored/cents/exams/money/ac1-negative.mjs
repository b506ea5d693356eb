import { gives } from './check.mjs';

gives('parse', ['-7'], -700);
gives('parse', ['-1.50'], -150);
gives('parse', ['-0.05'], -5);
gives('parse', ['-0.5'], -50);
gives('parse', ['-19.99'], -1999);
gives('parse', ['-1,234.56'], -123456);
gives('parse', ['-1,000,000'], -100000000);
gives('parse', ['-0.00'], 0);
