import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'sun hat', 'Écharpe');
  await user.add('Socks');
  await user.seeList('Socks', 'sun hat', 'Écharpe');
  await user.add('socks', 'SOCKS', 'Sun Hat', 'écharpe', 'ÉCHARPE');
  await user.seeList('Socks', 'sun hat', 'Écharpe');
});
