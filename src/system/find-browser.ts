import { join } from 'node:path';
import { type Environment, homeOf, withHome } from './command.ts';
import { findProgram } from './which.ts';

// Chrome comes first because Ubuntu's Chromium is a snap, which cannot start inside the sandbox.
const NAMES = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'microsoft-edge-stable',
];
const LINUX_PLACES = [
  '/opt/google/chrome/chrome',
  '/opt/microsoft/msedge/msedge',
  '/usr/bin/chromium',
  '/usr/bin/chromium-browser',
  '/snap/bin/chromium',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];

export const INSTALL_A_BROWSER =
  'Install Chrome, Chromium or Edge (on Debian: sudo apt install chromium), or set VRALPHY_BROWSER to its path.';

/** The path of an installed Chrome, Chromium or Edge. When `VRALPHY_BROWSER` is set, nothing else is tried. */
export function findBrowser(env: Environment): string | null {
  if (env.VRALPHY_BROWSER) return findProgram(withHome(env.VRALPHY_BROWSER, env), env);
  const macPlaces = ['/Applications', join(homeOf(env), 'Applications')].flatMap((folder) =>
    MAC_APPS.map((app) => join(folder, `${app}.app/Contents/MacOS`, app)),
  );
  const candidates = [...NAMES, ...(process.platform === 'darwin' ? macPlaces : LINUX_PLACES)];
  return candidates.map((name) => findProgram(name, env)).find((path) => path !== null) ?? null;
}

/** Why `findBrowser` gave `null`. */
export function whyNoBrowser({ VRALPHY_BROWSER: named }: Environment): string {
  return named ? `VRALPHY_BROWSER is "${named}", which is not a program.` : 'No browser was found.';
}
