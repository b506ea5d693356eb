import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat', 'Map', 'Boots');
  await user.hidePacked();
  await user.tick('Socks');
  await user.seeList('Hat', 'Map', 'Boots');
  await user.tick('Map');
  await user.seeList('Hat', 'Boots');
  await user.add('Towel');
  await user.seeList('Hat', 'Boots', 'Towel');
  await user.showPacked();
  await user.seeList('Socks', 'Hat', 'Map', 'Boots', 'Towel');
  await user.seeTicked('Socks', 'Map');
});
