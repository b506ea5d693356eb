import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat');
  await user.tick('Socks');
  await user.hidePacked();
  await user.add('Map');
  await user.reload();
  await user.showPacked();
  await user.seeList('Socks', 'Hat', 'Map');
  await user.seeTicked('Socks');
});
