import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat', 'Map');
  await user.tick('Map');
  await user.hidePacked();
  await user.seeStatus('1 of 3 packed');
  await user.add('Boots');
  await user.seeStatus('1 of 4 packed');
  await user.remove('Socks');
  await user.seeStatus('1 of 3 packed');
  await user.tick('Hat');
  await user.seeStatus('2 of 3 packed');
  await user.showPacked();
  await user.seeStatus('2 of 3 packed');
});
