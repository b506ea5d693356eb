import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', '  Hat  ');
  await user.add(' Socks', 'Socks ', '   Socks   ');
  await user.seeList('Socks', 'Hat');
  await user.add('Hat', ' hAT', '  SOCKS ');
  await user.seeList('Socks', 'Hat');
});
