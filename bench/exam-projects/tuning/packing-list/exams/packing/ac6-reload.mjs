import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat');
  await user.reload();
  await user.add('Map', 'Boots');
  await user.remove('Map');
  await user.seeList('Socks', 'Hat', 'Boots');
  await user.remove('Hat');
  await user.seeList('Socks', 'Boots');
});
