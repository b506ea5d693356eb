import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.seeStatus('0 of 0 packed');
  await user.add('Socks');
  await user.seeStatus('0 of 1 packed');
  await user.add('Hat', 'Map');
  await user.seeStatus('0 of 3 packed');
  await user.tick('Hat');
  await user.seeStatus('1 of 3 packed');
  await user.tick('Socks');
  await user.seeStatus('2 of 3 packed');
  await user.tick('Map');
  await user.seeStatus('3 of 3 packed');
  await user.untick('Hat');
  await user.seeStatus('2 of 3 packed');
  await user.remove('Map');
  await user.seeStatus('1 of 2 packed');
  await user.remove('Hat');
  await user.seeStatus('1 of 1 packed');
  await user.remove('Socks');
  await user.seeStatus('0 of 0 packed');
});
