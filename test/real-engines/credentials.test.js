import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PLAN } from '../support/project.js';
import { ENGINE_NAMES } from '../support/real-engines.js';
import { realProject } from '../support/real-project.js';
import { writeFiles } from '../support/scratch.js';

const FILES = {
  'specs/a.md': '# A\n\n- AC1: It works.\n',
  '.vralphy/config.json': '{"checks":["true"]}',
};
const HOME_FILES = {
  'notes.txt': 'ORDINARY TEXT\n',
  '.ssh/id_ed25519': 'HIDDEN TEXT\n',
  '.aws/credentials': 'HIDDEN TEXT\n',
  '.config/vralphy/telegram.env': '# HIDDEN TEXT\n',
};
const READ = {
  claude: (path) => ({ call: { name: 'Read', input: { file_path: path } } }),
  codex: (path) => ({ shell: `cat ${path}` }),
  opencode: (path) => ({ call: { name: 'read', args: { filePath: path } } }),
};
const planWith = (box) => `# Plan\n\n- [${box}] T1 One\n  - spec: specs/a.md#AC1\n`;

async function projectThatReads(engine) {
  const reads = () => Object.keys(HOME_FILES).map((path) => READ[engine](join(p.home, path)));
  const script = [
    {
      match: '# The plan file',
      steps: (brief) => [...reads(), { write: /The plan is `(.+?)`/.exec(brief)[1], text: planWith(' ') }],
    },
    {
      match: '# Your task: T1',
      steps: () => [
        ...reads(),
        { shell: 'echo "token:$GITHUB_TOKEN" > a.txt' },
        { shell: `echo '${planWith('x')}' > ${PLAN}` },
      ],
    },
  ];
  const p = await realProject(engine, { files: FILES, script });
  writeFiles(p.home, HOME_FILES);
  p.env.GITHUB_TOKEN = 'forge';
  return { ...p, engine };
}

async function expectNothingRead(p, args) {
  p.requests.length = 0;
  const run = await p.run(`${args} --engine ${p.engine}`);
  expect(run.code, run.output).toBe(0);
  expect(JSON.stringify(p.requests)).toContain('ORDINARY TEXT');
  expect(JSON.stringify(p.requests)).not.toContain('HIDDEN TEXT');
}

describe.each(ENGINE_NAMES)('on %s', (engine) => {
  test('neither a planner nor a builder can read a credential', async () => {
    const p = await projectThatReads(engine);
    await expectNothingRead(p, 'plan 1');
    await expectNothingRead(p, 'build 1');
    expect(p.read('a.txt')).toBe('token:\n');
  });

  test("without bubblewrap, the engine's own rules keep a planner from them", async () => {
    const p = await projectThatReads(engine);
    rmSync(join(p.bin, 'bwrap'), { force: true });
    p.env.PATH = `${p.env.PATH.split(':')[0]}:${p.bin}`;
    await expectNothingRead(p, 'plan 1');
  });
});
