import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.add('Strainer');
  await s.add('Earl Grey', 2);
  await s.figure('Subtotal', '$31.49');
  await s.remove('Sencha');
  await s.figure('Subtotal', '$18.99');
  await s.remove('Earl Grey');
  await s.figure('Subtotal', '$3.99');
  await s.remove('Strainer');
  await s.figure('Subtotal', '$0.00');
};
