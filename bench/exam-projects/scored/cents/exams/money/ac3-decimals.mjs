import { gives } from './check.mjs';

gives('format', [123450], '$1,234.50');
gives('format', [0], '$0.00');
gives('format', [1], '$0.01');
gives('format', [10], '$0.10');
gives('format', [99], '$0.99');
gives('format', [100], '$1.00');
gives('format', [705], '$7.05');
gives('format', [1999], '$19.99');
