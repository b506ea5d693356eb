import { gives, throws } from './check.mjs';

gives('parse', ['1,234'], 123400); // refusing everything is no pass
for (const text of [',', ',123', '123,', '1,,234', '1,5', '12,34', '1,2345', '1,23,456', '1234,567', '1,234,56', '1,.50', '1.234,56', '-12,34']) {
  throws('parse', [text], TypeError);
}
