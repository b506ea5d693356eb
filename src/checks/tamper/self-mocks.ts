// Finds the tests that replace the very code that they test. A mock of what that code uses is ordinary, and is left alone.

import { posix } from 'node:path';
import { ofType, type SyntaxNode } from '../syntax/node.ts';
import type { Syntax } from '../syntax/parse.ts';
import { argumentsOf, calleeOf, isCall, isFunction, nameOf, unquoted } from './nodes.ts';
import { isTestCode } from './paths.ts';

/** A file without any of these has no mock, and need not be parsed. */
export const MOCK_HINT = /mock|patch|spyOn|stub|ApplyFunc/i;

const MOCKS_MODULE = /^(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule|setMock)|(?:\w+\.)?mock\.module)$/;
const KEEPS_ORIGINAL = /(?:import|require)Actual|importOriginal|\bspy: *true|\.\.\./;
/** A path, or one of the usual aliases of the project's own folder. */
const OWN_MODULE = /^(?:\.\.?(?:\/|$)|[@~]\/|#|\$lib\/|src\/)/;
const REPLACES_FUNCTION =
  /^(?:(?:\w+\.)*patch(?:\.object)?|monkeypatch\.setattr|(?:vi|jest)\.spyOn|spyOn|sinon\.stub|(?:\w+\.)?mock\.method|(?:go)?monkey\.(?:Patch|ApplyFunc\w*))$/;
const STANDARD_MODULE =
  /^(?:builtins|os|sys|time|datetime|random|subprocess|shutil|socket|pathlib|Path|Date|Math|process|console|global\w*|window|fs)\b/;
/** The type of a mock object, in Java, Go, Rust and Python. */
const MAKES_MOCK =
  /^(?:Mockito\.)?mock\((?:\w+\.)*(\w+)\.class\)$|^(?:\w+\.)?NewMock(\w+)\(|^(?:\w+::)*Mock(\w+)::(?:new|default)\(\)$|^(?:\w+\.)*(?:(?:Magic|Async)?Mock\((?:spec(?:_set)?=)?|create_autospec\()(?:\w+\.)*([A-Z]\w*)[,)]/;
const SETS_UP_MOCK = /^(?:EXPECT|On|Assert\w+|expect_\w+|checkpoint|(?:reset|configure)_mock)$/;

/** One description for each such mock in a file that holds tests. */
export function selfMocksIn(path: string, { root, grammar }: Syntax): string[] {
  const subject = subjectOf(path);
  // Someone may well test a mock.
  if (/mock|fake|stub/.test(subject)) return [];
  const calls = root.findAll(isCall);
  const isJavaScript = /script|tsx/.test(grammar);
  return [
    ...(isJavaScript ? mockedModules(path, root, calls) : mockedTypes(subject, root)),
    ...calls.flatMap((call) => replacedFunction(subject, call) ?? []),
  ];
}

/** What a file's name says that it is or tests, in a form that ignores how words are joined. */
function subjectOf(path: string): string {
  const name = posix
    .basename(path)
    .replace(/\.(?:[cm]?[jt]sx?|py|go|rs|java)$/, '')
    .replace(/^[tT]est[_-]?|(?:[._-](?:unit|integration))?[._-](?:test|spec)s?$|(?:Tests?|IT)$/g, '');
  return name === 'index' ? subjectOf(posix.dirname(path).replace(/\/(?:__)?tests?(?:__)?$/, '')) : plain(name);
}

function plain(name: string): string {
  return name.replace(/[\W_]/g, '').toLowerCase();
}

function mockedModules(path: string, root: SyntaxNode, calls: SyntaxNode[]): string[] {
  const resolved = (name: string) =>
    (name.startsWith('.') ? posix.join(posix.dirname(path), name) : name).replace(
      /(?:\/index)?(?:\.[cm]?[jt]sx?)?$/,
      '',
    );
  const mocks = calls.flatMap((call) => {
    const [first, factory] = MOCKS_MODULE.test(calleeOf(call)) ? argumentsOf(call) : [];
    const name = unquoted(first && isCall(first) ? argumentsOf(first)[0] : first);
    const given = factory?.text ?? '';
    const keepsRest =
      KEEPS_ORIGINAL.test(given) || (factory?.type === 'arrow_function' && !/^(?:async)?\s*\(\)/.test(given));
    return OWN_MODULE.test(name)
      ? { shown: `${calleeOf(call)}('${name}')`, module: resolved(name), given, keepsRest }
      : [];
  });
  const imports = importsIn(root, calls)
    .filter(({ name }) => OWN_MODULE.test(name))
    .map(({ name, names }) => ({ module: resolved(name), names }));
  const real = imports.filter(({ module }) => !mocks.some((mock) => mock.module === module && !mock.keepsRest));
  const realProduct = real.filter(({ module }) => !isTestCode(`${module}.js`));
  const asserted = calls.filter(isAsserted).flatMap((call) => calleeOf(call).split('.'));
  return mocks
    .filter(({ module, given, keepsRest }) => {
      const names = imports.flatMap((one) => (one.module === module ? one.names : []));
      const isReplaced = (name: string) => !keepsRest || given.split(/[^\w$]+/).includes(name);
      if (names.some((name) => asserted.includes(name) && isReplaced(name) && !(keepsRest && /\bspy:/.test(given))))
        return true;
      if (keepsRest || /\.(?:json|s?css|svg|png)$/.test(module)) return false;
      const isNamesake = (other: string) => subjectOf(other) === subjectOf(path);
      return isNamesake(module)
        ? !realProduct.some((one) => isNamesake(one.module)) && (names.length > 0 || realProduct.length === 0)
        : names.length > 0 && real.length === 0;
    })
    .map(({ shown }) => shown);
}

/** Each module that is imported or required, with the names that it is bound to. */
function importsIn(root: SyntaxNode, calls: SyntaxNode[]): { name: string; names: string[] }[] {
  const namesIn = (node?: SyntaxNode) =>
    node?.findAll(({ type }) => /^(?:shorthand_property_)?identifier/.test(type)).map(({ text }) => text) ?? [];
  const declared = root.named
    .filter((node) => node.type === 'import_statement' && !node.child('type'))
    .map((node) => ({ name: unquoted(node.field('source')), names: namesIn(node.child('import_clause')) }));
  const called = calls
    .filter((call) => /^(?:require|import)$/.test(calleeOf(call)) && !MOCKS_MODULE.test(outerCallee(call)))
    .map((call) => ({
      name: unquoted(argumentsOf(call)[0]),
      names: namesIn(call.closest(ofType('variable_declarator'))?.field('name')),
    }));
  return [...declared, ...called];
}

function outerCallee(node: SyntaxNode): string {
  const outer = node.closest(isCall);
  return outer ? calleeOf(outer) : '';
}

/** Whether a call's result is what an assertion examines. */
function isAsserted(call: SyntaxNode): boolean {
  const outer = call.closest((node) => isCall(node) || node.type === 'assert_statement');
  if (!outer || !isCall(outer)) return outer !== undefined;
  const callee = calleeOf(outer);
  if (/^expect$|^assertThat$/.test(callee))
    return argumentsOf(outer).some(({ start, end }) => start <= call.start && call.end <= end);
  return /^(?:(?:self|t)\.)?assert[\w.]*$/.test(callee);
}

/** A function is replaced, and then the test itself calls it for the result. */
function replacedFunction(subject: string, call: SyntaxNode): string | undefined {
  const callee = calleeOf(call);
  if (!REPLACES_FUNCTION.test(callee) || /\b(?:wraps|side_effect)=/.test(call.text)) return undefined;
  const [first, second] = argumentsOf(call);
  const isOneName = /^["']/.test(first?.text ?? '') || /monkey\./.test(callee);
  const target = isOneName ? unquoted(first) : `${first?.text}.${unquoted(second)}`;
  const [name = '', owner = ''] = target.split('.').reverse();
  // These only watch, unless they are given something to do.
  const onlyWatches = callee.endsWith('spyOn')
    ? !/^\.mock(?:Return|Resolved|Implementation)/.test(outerCallee(call).slice(call.text.replace(/\s+/g, '').length))
    : callee.endsWith('mock.method') && argumentsOf(call).length < 3;
  if (onlyWatches || STANDARD_MODULE.test(target) || !/^[\w$.]+$/.test(target)) return undefined;
  const test = call.closest(ofType('decorator'))
    ? call.closest(ofType('decorated_definition'))?.field('definition')
    : call.closest(isFunction);
  const uses =
    test
      ?.findAll(isCall)
      .filter((other) => other.start > call.end && [name, `${owner}.${name}`, target].includes(calleeOf(other))) ?? [];
  const isSubject =
    [name, owner].some((one) => plain(one) === subject) || plain((test && nameOf(test)) ?? '').includes(plain(name));
  return uses.some((use) => isSubject || isAsserted(use)) ? `${callee}(${target})` : undefined;
}

/** A mock of the type that the test is named for, which the test calls itself and hands to nothing else. */
function mockedTypes(subject: string, root: SyntaxNode): string[] {
  const declarations = root.findAll(
    ofType('variable_declarator', 'assignment', 'assignment_expression', 'short_var_declaration', 'let_declaration'),
  );
  return declarations.flatMap((node) => {
    const variable = (node.field('name') ?? node.field('left') ?? node.field('pattern'))?.text ?? '';
    const value = (node.field('value') ?? node.field('right'))?.text.replace(/\s+/g, '') ?? '';
    const isAnnotated = /@(?:Mock|MockBean|MockitoBean)\b(?!\(.*REAL)/.test(
      node.parent?.child('modifiers')?.text ?? '',
    );
    const type = isAnnotated
      ? node.parent?.field('type')?.text.replace(/<.*/s, '')
      : MAKES_MOCK.exec(value)?.slice(1).find(Boolean);
    if (!type || !/^\w+$/.test(variable)) return [];
    const test = node.type === 'assignment_expression' ? undefined : node.closest(isFunction);
    if (
      plain(type) !== subject &&
      !plain((test && nameOf(test)) ?? '')
        .replace(/^test/, '')
        .startsWith(plain(type))
    )
      return [];
    // The tokens are searched, and not the tree, since Rust's macros hold only tokens.
    const code = (test ?? root).code.replace(
      new RegExp(`\\b(?:when|given|verify\\w*|then|reset) \\( ${variable}\\b`, 'g'),
      '',
    );
    const isHandedOn =
      new RegExp(`[(,=:{&] (?:mut )?${variable} [),;}]`).test(code) || (isAnnotated && code.includes('@ InjectMocks'));
    const methods = [...code.matchAll(new RegExp(`\\b${variable} \\. (\\w+) \\(`, 'g'))].map(
      ([, method = '']) => method,
    );
    const isCalled = methods.some((method) => !SETS_UP_MOCK.test(method)) && !/CallRealMethod/.test(code);
    return isCalled && !isHandedOn ? `a mock of ${type}` : [];
  });
}
