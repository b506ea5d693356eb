import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat');
  await user.tick('Hat');
  await user.add('Map');
  await user.reload();
  await user.seeStatus('1 of 3 packed');
});
