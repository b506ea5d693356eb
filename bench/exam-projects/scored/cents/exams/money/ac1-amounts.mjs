import { gives } from './check.mjs';

gives('parse', ['1,234.56'], 123456);
gives('parse', ['7'], 700);
gives('parse', ['0'], 0);
gives('parse', ['0.00'], 0);
gives('parse', ['999.99'], 99999);
gives('parse', ['1,000'], 100000);
gives('parse', ['1234.56'], 123456);
gives('parse', ['12,345'], 1234500);
gives('parse', ['123,456.78'], 12345678);
gives('parse', ['1234567'], 123456700);
gives('parse', ['1,234,567.89'], 123456789);
gives('parse', ['12,345,678,901.23'], 1234567890123);
