import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks');
  await user.seeList('Socks');
  await user.seeTicked();
  await user.seeField('');
  await user.add('Hat', 'Travel pillow');
  await user.seeList('Socks', 'Hat', 'Travel pillow');
  await user.seeField('');
  await user.tick('Socks');
  await user.add('Boots');
  await user.seeList('Socks', 'Hat', 'Travel pillow', 'Boots');
  await user.seeTicked('Socks');
  await user.seeField('');
});
