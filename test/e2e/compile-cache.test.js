import { readdirSync } from 'node:fs';
import module from 'node:module';
import { dirname, join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { project } from '../support/project.js';
import { scratch } from '../support/scratch.js';

test.runIf(module.enableCompileCache)(
  'compiled code is cached beside the bundle, and not where a sandboxed agent can write',
  async () => {
    const [temporary, cache] = [scratch(), scratch()];
    const p = project({ env: { TMPDIR: temporary, XDG_CACHE_HOME: cache } });
    expect((await p.run('status')).code).toBe(0);
    expect([temporary, cache, p.home].flatMap((folder) => readdirSync(folder))).toEqual(['.gitconfig']);
    expect(readdirSync(join(dirname(inject('cli')), 'compile-cache'), { recursive: true }).length).toBeGreaterThan(1);
  },
);
