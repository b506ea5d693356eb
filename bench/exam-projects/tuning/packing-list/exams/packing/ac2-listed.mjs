import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat');
  await user.tick('Socks');
  await user.add('Socks');
  await user.seeList('Socks', 'Hat');
  await user.seeTicked('Socks');
  await user.hidePacked();
  await user.add('Socks');
  await user.showPacked();
  await user.seeList('Socks', 'Hat');
  await user.reload();
  await user.add('Socks', 'Hat');
  await user.seeList('Socks', 'Hat');
});
