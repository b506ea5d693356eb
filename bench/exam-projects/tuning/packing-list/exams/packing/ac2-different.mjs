import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Sock', 'Wool socks', 'S.cks');
  await user.seeList('Socks', 'Sock', 'Wool socks', 'S.cks');
  await user.remove('Socks');
  await user.add('Socks');
  await user.seeList('Sock', 'Wool socks', 'S.cks', 'Socks');
});
