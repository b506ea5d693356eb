import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat', 'Map', 'Boots');
  await user.tick('Socks');
  await user.tick('Boots');
  await user.hidePacked();
  await user.remove('Map');
  await user.showPacked();
  await user.seeList('Socks', 'Hat', 'Boots');
  await user.seeTicked('Socks', 'Boots');
});
