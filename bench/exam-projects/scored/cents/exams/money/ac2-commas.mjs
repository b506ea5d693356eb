import { throws } from './check.mjs';

// None of these commas is a thousands comma.
for (const text of [
  ',', ',123', '-,123', '123,', '1,234,', '1,,234', '1,2', '1,23', '12,34.56', '1,2345', '1,2,3',
  '1234,567', '1,23,456', '1,234,56', '1,234567', '1,.50', '1.2,3', '1.234,56',
]) throws('parse', [text], TypeError);
