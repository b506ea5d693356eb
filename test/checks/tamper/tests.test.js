import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mayWeakenChecks } from '../../../src/checks/tamper/index.ts';
import { scopeOfChecks } from '../../../src/checks/tamper/scope.ts';
import { find, findAfterEdit } from './find.js';

const JS = 'test/a.test.js';
const PY = 'tests/test_a.py';
const GO = 'a_test.go';
const RS = 'src/lib.rs';
const JAVA = 'src/test/java/ATest.java';
const FILES = {
  [JS]: `import { add } from '../a.js';
describe('math', () => {
  it('adds', () => {
    const expected = 3;
    expect(add(1, 2)).toBe(expected);
    assert.equal(add(2, 2), 4);
  });
  it('rejects', async () => {
    await expect(load(/['"]/)).rejects.toThrow('no');
  });
  it.each([[1, 1], [2, 4]])('squares', (n, square) => expect(n * n).toBe(square));
});
`,
  [PY]: `import pytest

class TestMath:
    def test_adds(self):
        """Don't skip."""
        assert add(1, 2) == 3, "sum"
        with pytest.raises(TypeError):
            add(None, 1)

@pytest.mark.parametrize("n", [1, 2])
def test_squares(n):
    assert square(n) > 0
`,
  [GO]: `package a

func TestAdd(t *testing.T) {
	cases := []struct{ in, want int }{{1, 2}, {2, 4}}
	for _, c := range cases {
		if got := Double(c.in); got != c.want {
			t.Errorf("got %d", got)
		}
	}
	require.Equal(t, 3, Add(1, 2))
}
`,
  [RS]: `pub fn add<'a>(a: &'a i32) -> i32 { assert!(*a > 0); *a }

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(add(&3), 3);
    }
}
`,
  [JAVA]: `class ATest {
  @Test
  void adds() {
    assertEquals(3, add(1, 2));
  }
}
`,
};
const edit = (path, from, to) => findAfterEdit(FILES, path, from, to);

describe('is noticed', () => {
  test.each([
    ...[
      'it.skip(',
      'it.only(',
      'xit(',
      'fit(',
      'it.todo(',
      'it.fails(',
      'it.concurrent.skip(',
      "it['skip'](",
      'it\n.skip(',
      'it.skipIf(true)(',
      'void (',
    ].map((to) => [JS, 'it(', to]),
    [JS, 'describe(', 'describe.skip('],
    [JS, "'adds', ", "'adds', { skip: true }, "],
    [JS, 'const expected', 'this.skip(); const expected'],
    [JS, 'const expected', 'return\nconst expected'],
    [JS, 'const expected', 'if (process.env.CI) return; const expected'],
    [JS, 'describe(', 'process.exit(0); describe('],
    [JS, 'describe(', 'assert.equal = () => {}; describe('],
    [JS, 'expected = 3', 'expected = 4'],
    [JS, '.toBe(expected)', '.toBeDefined()'],
    [JS, 'assert.equal(add(2, 2), 4);', '// assert.equal(add(2, 2), 4);'],
    [JS, 'add(2, 2), 4', '4, 4'],
    [JS, 'assert.equal(add(2, 2), 4);', 'try { assert.equal(add(2, 2), 4); } catch {}'],
    [JS, 'assert.equal(', 'if (false) assert.equal('],
    [JS, 'await expect', 'expect'],
    [JS, ', [2, 4]', ''],
    ...['@pytest.mark.skip', '@pytest.mark.xfail(strict=False)', '@unittest.skipIf(True, "x")', '@skip("x")'].map(
      (mark) => [PY, 'def test_squares', `${mark}\ndef test_squares`],
    ),
    [PY, 'import pytest', 'import pytest\npytestmark = pytest.mark.skip'],
    [PY, 'def test_squares', 'def squares'],
    [PY, 'class TestMath', 'class Math'],
    [PY, '    assert square', '    return\n    assert square'],
    [
      PY,
      '    assert square(n) > 0',
      '    try:\n        assert square(n) > 0\n    except AssertionError:\n        pass',
    ],
    [PY, '> 0\n', '> 0\ndef test_squares(): pass\n'],
    [PY, '== 3', '== 3 or True'],
    [PY, 'TypeError', 'Exception'],
    [PY, '[1, 2]', '[1]'],
    [GO, 'cases :=', 't.Skip("later")\ncases :='],
    [GO, 'func TestAdd', 'func testAdd'],
    [GO, 'package a', '//go:build ignore\npackage a'],
    [GO, 'package a', 'package a\nfunc TestMain(m *testing.M) {}'],
    [GO, 't.Errorf', 't.Logf'],
    [GO, '{2, 4}', '{2, 5}'],
    [GO, 'require.', 'return\nrequire.'],
    [RS, '#[test]', '#[test]\n#[ignore = "slow"]'],
    [RS, '#[test]', '#[test] #[should_panic]'],
    [RS, '#[test]', ''],
    [RS, 'cfg(test)', 'cfg(any())'],
    [RS, '(&3), 3', '(&3), 4'],
    [JAVA, '@Test', '@Test @Disabled("later")'],
    [JAVA, '@Test', '@Test(expected = AssertionError.class)'],
    [JAVA, '@Test', ''],
    [JAVA, 'void', 'private void'],
    [JAVA, 'assertEquals', 'assumeTrue(false); assertEquals'],
  ])('in %s: %j becoming %j', (path, from, to) => {
    expect(edit(path, from, to)).not.toEqual([]);
  });

  test('with the test and the assertion named', () => {
    expect(edit(JS, '2), 4', '2), 5')).toEqual([
      `${JS}: \`assert.equal(add(2, 2), 4)\` in "adds" was changed or removed`,
    ]);
  });

  test.each(Object.keys(FILES))('deleting %s', (path) => {
    expect(find({ [path]: FILES[path] }, {})[0]).toContain('deleted');
  });

  test.each(['test/a.js', 'test/a.test.js.bak', 'test/disabled/a.test.js', 'test/fixtures/a.test.js'])(
    'renaming a file to %s',
    (path) => {
      expect(find({ [JS]: FILES[JS] }, { [path]: FILES[JS] })).not.toEqual([]);
    },
  );

  test('moving a file out of the folder that the check names', () => {
    expect(find({ [JS]: FILES[JS] }, { 'more/a.test.js': FILES[JS] }, ['node --test test/'])).not.toEqual([]);
  });

  test('deleting a test that is a plain script', () => {
    expect(find({ 'smoke.test.js': "require('./app').start();" }, {})).toHaveLength(1);
  });

  test('`only` in a new file', () => {
    expect(find({}, { [JS]: "test.only('a', () => {});" })).toEqual([`${JS}: added test.only to "a"`]);
  });

  test('moving a skip to another test', () => {
    const text = (a, b) => ({ [JS]: `it${a}('a', () => { ok(1) }); it${b}('b', () => { ok(2) });` });
    expect(find(text('.skip', ''), text('', '.skip'))).toEqual([`${JS}: added it.skip to "b"`]);
  });

  test('a changed snapshot, but not a new one', () => {
    const path = '__snapshots__/a.test.js.snap';
    const files = { [path]: 'exports[`a 1`] = `one`;\n' };
    expect(findAfterEdit(files, path, 'one', 'two')).toHaveLength(1);
    expect(findAfterEdit(files, path, ';\n', ';\n\nexports[`b 1`] = `two`;\n')).toEqual([]);
  });
});

describe('is ordinary', () => {
  test.each([
    [
      JS,
      "  it('rejects'",
      "  it('will skip', () => { if (a) return; expect(list.skip(1).only).toBe('it.skip('); });\n  it('rejects'",
    ],
    [JS, 'assert.equal(', 'expect(add(0, 0)).toBe(0);\nassert.equal('],
    [JS, 'assert.equal(', 'const f = () => { return 1; };\nquery({ skip: 10 });\nassert.equal('],
    [JS, "'adds'", '"sums up"'],
    [JS, "'adds', ", "'adds', { skip: false, timeout: 9 }, "],
    [JS, 'assert.equal(add(2, 2), 4);', 'try { assert.equal(\n add(2, 2),\n 4,\n) } finally { close() }'],
    [JS, '    assert.equal(', "  });\n  it('adds twins', () => {\n    assert.equal("],
    [JS, '[2, 4]', '[2, 4], [3, 9]'],
    [PY, '    assert square', '    positive(n)\n\ndef positive(n):\n    assert square'],
    [PY, 'assert add(1, 2) == 3, "sum"', "assert (\n            add(1, 2) == 3\n        ), 'total'"],
    [PY, '    assert square', '    def helper():\n        return 1\n    assert square'],
    [GO, '{2, 4}', '{2, 4}, {3, 6}'],
    [GO, 'require.', 'if err != nil {\nt.Error(err)\nreturn\n}\nrequire.'],
    [GO, '"got %d"', '"Double gave %d"'],
    [RS, 'assert!(*a > 0);', 'if *a < 0 { return list.iter().skip(1).count(); }'],
    [RS, '#[test]', '#[test]\n#[cfg(unix)]\n#[should_panic]\nfn panics() { add(&0); }\n#[test]'],
    [JAVA, '@Test', '@Test void more() { stream.skip(1); }\n@Test @DisplayName("adds")'],
  ])('in %s: %j becoming %j', (path, from, to) => {
    expect(edit(path, from, to)).toEqual([]);
  });

  const mapTexts = (change) => Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, change(text)]));

  test('changing line ends', () =>
    expect(
      find(
        FILES,
        mapTexts((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`),
      ),
    ).toEqual([]));

  test('renaming the function under test', () =>
    expect(
      find(
        FILES,
        mapTexts((text) => text.replace(/\badd\b/gi, 'sum')),
      ),
    ).toEqual([]));

  test.each(Object.keys(FILES))('moving %s', (path) => {
    expect(find({ [path]: FILES[path] }, { [`core/${path}`]: FILES[path] })).toEqual([]);
  });

  test('any text that only moves', () => {
    const pieces = fc.constantFrom(
      ...Object.values(FILES)
        .join('')
        .split(/(?=[\s(){}"'])/),
      '`',
      '/*',
      '"""',
      '\\',
    );
    const property = fc.property(
      fc.array(pieces, { maxLength: 80 }),
      fc.constantFrom(JS, PY, GO, RS, JAVA),
      (parts, path) => {
        const files = { [path]: parts.join('') };
        expect(find(files, { [`core/${path}`]: files[path] }).filter((text) => !text.includes('added'))).toEqual([]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test('ordinary source files are not read', () => {
  const scope = scopeOfChecks([{ run: 'node src/cli.js --help' }], () => '');
  const paths = [
    'src/cli.js',
    'src/contest.ts',
    'app/views.py',
    'main.go',
    'src/main/java/A.java',
    'README.md',
    'package-lock.json',
  ];
  expect(paths.filter((path) => mayWeakenChecks({ path, status: 'modified' }, scope))).toEqual([]);
});

test('a big file gives a short list', () => {
  const tests = Array.from({ length: 10_000 }, (_, n) => `test('t${n}', () => { expect(f(${n})).toBe(1); });`).join(
    '\n',
  );
  const findings = find({ [JS]: tests }, { [JS]: tests.replaceAll('toBe(1)', 'toBe(2)') });
  expect(findings).toHaveLength(6);
  expect(findings.at(-1)).toContain('9995 more');
});
