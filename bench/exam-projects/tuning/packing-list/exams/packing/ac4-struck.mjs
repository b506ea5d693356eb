import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('Socks', 'Hat', 'Map');
  await user.seeStruck('Hat', false);
  await user.tick('Hat');
  await user.seeStruck('Hat', true);
  await user.seeStruck('Socks', false);
  await user.seeStruck('Map', false);
  await user.tick('Map');
  await user.untick('Hat');
  await user.seeStruck('Hat', false);
  await user.seeStruck('Map', true);
  await user.hidePacked();
  await user.showPacked();
  await user.seeStruck('Map', true);
  await user.add('Boots');
  await user.reload();
  await user.seeStruck('Map', true);
  await user.seeStruck('Boots', false);
});
