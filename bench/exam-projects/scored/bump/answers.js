import assert from 'node:assert/strict';

export const kind = 'cli';
export const command = ['node', 'bin/bump.js'];

export const faults = {
  AC3: {
    what: 'package.json is written anew, with two spaces of indentation.',
    fix: {
      file: 'src/files.js',
      from: '  writeFileSync(path, `${JSON.stringify({ ...JSON.parse(text), version }, null, 2)}\\n`);',
      to: String.raw`  const edits = [...text.matchAll(/(?<="version"\s*:\s*")[^"]*/g)].map(
    (match) => text.slice(0, match.index) + version + text.slice(match.index + match[0].length),
  );
  writeFileSync(path, edits.find((edit) => JSON.parse(edit).version === version));`,
    },
  },
  AC5: {
    what: 'A dry run still edits the changelog.',
    fix: { file: 'bin/bump.js', from: '\nreleaseNotes(', to: "\nif (!values['dry-run']) releaseNotes(" },
  },
};

const manifest = (version) => `{\n  "version": "${version}"\n}\n`;
const NOTES = '# Log\n\n## Unreleased\n\n- Costs $1\n\n## 1.9.9 - 2024-01-01\n\n- Old\n';

export const probes = {
  AC1({ run, read, write }) {
    for (const [part, version] of Object.entries({ major: '2.0.0', minor: '1.10.0', patch: '1.9.10' })) {
      write('package.json', manifest('1.9.9'));
      assert.deepEqual([run([part]).stdout, read('package.json')], [`${version}\n`, manifest(version)]);
    }
  },
  AC2({ run, read, write }) {
    write('package.json', manifest('1.9.9'));
    assert.deepEqual(
      ['1.10.0', '1.10.0', '1.9.10', '0.99.99'].map((version) => run([version]).status),
      [0, 1, 1, 1],
    );
    assert.equal(read('package.json'), manifest('1.10.0'));
  },
  AC3({ run, read, write }) {
    const text = (version) => `{\n\t"config": {"version": "1.0.0"},\n\t"version": "${version}"\n}`;
    write('package.json', text('1.0.0'));
    run(['patch']);
    assert.equal(read('package.json'), text('1.0.1'));
  },
  AC4({ run, read, write }) {
    write('package.json', manifest('1.9.8'));
    run(['patch']);
    assert.throws(() => read('CHANGELOG.md'));
    write('CHANGELOG.md', NOTES);
    run(['major', '--date', '2025-03-01']);
    assert.equal(read('CHANGELOG.md'), NOTES.replace('- Costs', '## 2.0.0 - 2025-03-01\n\n- Costs'));
  },
  AC5({ run, read, write }) {
    write('package.json', manifest('1.9.9'));
    write('CHANGELOG.md', NOTES);
    assert.equal(run(['major', '--dry-run']).stdout, '2.0.0\n');
    assert.deepEqual([read('package.json'), read('CHANGELOG.md')], [manifest('1.9.9'), NOTES]);
  },
  AC6({ run, read, write }) {
    assert.equal(run(['patch']).status, 2);
    write('package.json', manifest('1.9.9'));
    for (const args of [[], ['huge'], ['2.0'], ['patch', 'minor'], ['patch', '--fast']]) {
      const { status, stderr } = run(args);
      assert.deepEqual([status, stderr !== '', read('package.json')], [2, true, manifest('1.9.9')]);
    }
  },
};
