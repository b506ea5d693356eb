import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha', 3);
  await s.add('Strainer');
  await s.hasCart('Sencha x 3', 'Strainer x 1');
  await s.reload();
  await s.hasCart('Sencha x 3', 'Strainer x 1');
  await s.add('Sencha');
  await s.hasCart('Sencha x 4', 'Strainer x 1');
  await s.reload();
  await s.hasCart('Sencha x 4', 'Strainer x 1');
};
