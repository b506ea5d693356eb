import { fileURLToPath } from 'node:url';

/** A path inside the installed package. This file sits one folder deep, in the source and in the bundle alike. */
export function packagePath(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}

/** The script that starts the running vralphy. The bundle's files all lie beside it. */
export function mainScript(): string {
  return fileURLToPath(new URL('main.cjs', import.meta.url));
}
