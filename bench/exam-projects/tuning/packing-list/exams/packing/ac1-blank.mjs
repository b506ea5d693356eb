import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('', '   ');
  await user.seeList();
  await user.add('Socks', '', ' ', '\t', 'Hat');
  await user.seeList('Socks', 'Hat');
});
