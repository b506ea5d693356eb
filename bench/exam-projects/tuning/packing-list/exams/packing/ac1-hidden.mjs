import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat');
  await user.tick('Hat');
  await user.hidePacked();
  await user.add('Boots');
  await user.seeField('');
  await user.showPacked();
  await user.seeList('Socks', 'Hat', 'Boots');
  await user.seeTicked('Hat');
});
