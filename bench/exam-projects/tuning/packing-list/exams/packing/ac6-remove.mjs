import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat', 'Sun Hat', 'Map', 'Boots');
  await user.tick('Map');
  await user.remove('Hat');
  await user.seeList('Socks', 'Sun Hat', 'Map', 'Boots');
  await user.seeTicked('Map');
  await user.remove('Socks');
  await user.seeList('Sun Hat', 'Map', 'Boots');
  await user.add('Towel');
  await user.remove('Boots');
  await user.seeList('Sun Hat', 'Map', 'Towel');
  await user.remove('Towel');
  await user.seeList('Sun Hat', 'Map');
  await user.remove('Map');
  await user.seeList('Sun Hat');
  await user.seeTicked();
  await user.remove('Sun Hat');
  await user.seeList();
});
