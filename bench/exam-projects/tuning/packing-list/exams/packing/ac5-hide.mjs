import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat', 'Map', 'Boots');
  await user.hidePacked();
  await user.seeList('Socks', 'Hat', 'Map', 'Boots');
  await user.showPacked();
  await user.tick('Socks');
  await user.tick('Map');
  await user.hidePacked();
  await user.seeList('Hat', 'Boots');
  await user.showPacked();
  await user.seeList('Socks', 'Hat', 'Map', 'Boots');
  await user.seeTicked('Socks', 'Map');
  await user.untick('Map');
  await user.hidePacked();
  await user.seeList('Hat', 'Map', 'Boots');
  await user.showPacked();
  await user.tick('Hat');
  await user.tick('Map');
  await user.tick('Boots');
  await user.hidePacked();
  await user.seeList();
});
