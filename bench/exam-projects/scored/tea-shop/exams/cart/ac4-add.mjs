import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.hasCart('Sencha x 1');
  await s.add('Sencha');
  await s.hasCart('Sencha x 2');
  await s.add('Earl Grey');
  await s.add('Iron teapot');
  await s.add('Strainer', 11);
  await s.add('Sencha');
  await s.hasCart('Sencha x 3', 'Earl Grey x 1', 'Iron teapot x 1', 'Strainer x 11');
};
