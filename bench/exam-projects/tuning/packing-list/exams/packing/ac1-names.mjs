import { scenario } from './steps.mjs';

export default scenario(async (user) => {
  await user.add('x', '0', '<b>Map</b> & "pen"', 'Café 傘', 'constructor', '__proto__');
  await user.seeList('x', '0', '<b>Map</b> & "pen"', 'Café 傘', 'constructor', '__proto__');
});
