import { fileURLToPath } from 'node:url';

/** A path inside the installed package. This file sits one folder deep, in the source and in the bundle alike. */
export function packagePath(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}

/** A path inside the bundle's folder, in which all of its scripts lie side by side. */
export function bundlePath(relativePath: string): string {
  return fileURLToPath(new URL(relativePath, import.meta.url));
}

/** The script that starts the running vralphy. */
export function mainScript(): string {
  return bundlePath('main.js');
}
