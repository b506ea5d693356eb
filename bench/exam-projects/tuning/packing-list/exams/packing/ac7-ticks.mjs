import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat', 'Map');
  await user.tick('Socks');
  await user.tick('Map');
  await user.reload();
  await user.seeList('Socks', 'Hat', 'Map');
  await user.seeTicked('Socks', 'Map');
  await user.untick('Socks');
  await user.reload();
  await user.seeTicked('Map');
});
