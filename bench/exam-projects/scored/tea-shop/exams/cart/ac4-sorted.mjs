import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.sort('Price: low to high');
  await s.add('Sencha');
  await s.add('Strainer');
  await s.hasCart('Sencha x 2', 'Strainer x 1');
  await s.sort('Price: high to low');
  await s.add('Iron teapot');
  await s.add('Strainer');
  await s.hasCart('Sencha x 2', 'Strainer x 2', 'Iron teapot x 1');
};
