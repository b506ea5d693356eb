import { gives } from './check.mjs';

gives('format', [99999], '$999.99');
gives('format', [100000], '$1,000.00');
gives('format', [1000501], '$10,005.01');
gives('format', [99999999], '$999,999.99');
gives('format', [100000000], '$1,000,000.00');
gives('format', [123456789], '$1,234,567.89');
gives('format', [1234567890123], '$12,345,678,901.23');
