import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat');
  await user.remove('Socks');
  await user.reload();
  await user.seeList('Hat');
  await user.remove('Hat');
  await user.reload();
  await user.seeList();
});
