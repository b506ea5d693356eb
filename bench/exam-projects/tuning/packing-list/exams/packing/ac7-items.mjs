import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat, "red"', '<b>Café</b>', '2');
  await user.reload();
  await user.seeList('Socks', 'Hat, "red"', '<b>Café</b>', '2');
  await user.add('Boots');
  await user.reload();
  await user.reload();
  await user.seeList('Socks', 'Hat, "red"', '<b>Café</b>', '2', 'Boots');
  await user.seeTicked();
});
