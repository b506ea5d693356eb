// What an examiner and a scenario get: a port, a data folder and a folder for pictures, each of their own.

import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { examFolderOf } from '../../plan/exam.ts';
import type { Environment } from '../../system/command.ts';
import { statOf } from '../../system/file-contents.ts';
import { withTempFolder } from '../../system/files.ts';
import { freePort } from '../../system/loopback.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const MOST_PICTURES = 20;
const LARGEST_PICTURE = 10 * 1024 * 1024;

/** These would lead the product to the user's own data. */
const DATA_ADDRESS = /^(?:\w+_)?(?:DATABASE|DB|POSTGRES(?:QL)?|MYSQL|MONGO(?:DB)?|REDIS)_(?:URL|URI|DSN|PATH|FILE)$/;

/** `use` gets the variables to add, and the folder in which pictures may appear. Both last until it returns. */
export function withScenarioEnvironment<Result>(
  { setup }: Workspace,
  spec: string,
  use: (env: Environment, output: string) => Promise<Result>,
): Promise<Result> {
  return withTempFolder(async (folder) => {
    const [data, output] = [join(folder, 'data'), join(folder, 'output')];
    for (const path of [data, output]) mkdirSync(path);
    const unset = Object.keys(setup.env).filter(
      (name) => DATA_ADDRESS.test(name) && !setup.settings.sandboxAllow.includes(name),
    );
    const env = {
      ...Object.fromEntries(unset.map((name) => [name, undefined])),
      PORT: String(await freePort()),
      VRALPHY_EXAM_DIR: join(setup.root, examFolderOf(spec)),
      VRALPHY_EXAM_DATA: data,
      VRALPHY_EXAM_OUTPUT: output,
    };
    return use(env, output);
  });
}

/** Copies the pictures in these folders to the run's folder, and returns where they are. */
export function keepPictures({ run }: Workspace, folders: readonly string[]): string[] {
  const pictures = folders
    .flatMap((cwd) => globSync('**/*.{png,jpg,jpeg,gif,webp}', { cwd, absolute: true, followSymbolicLinks: false }))
    .filter((file) => statOf(file)?.isFile() && (statOf(file)?.size ?? 0) <= LARGEST_PICTURE)
    .sort()
    .slice(0, MOST_PICTURES);
  if (pictures.length === 0) return [];
  const kept = run.newFile('pictures');
  mkdirSync(kept);
  for (const file of pictures) copyFileSync(file, join(kept, basename(file)));
  return [...new Set(pictures.map((file) => join(kept, basename(file))))];
}
