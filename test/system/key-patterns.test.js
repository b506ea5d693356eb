import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { findKeys, redactKeys } from '../../src/system/key-patterns.ts';
import { knownSecrets, redactAdded, secretsInSettings } from '../../src/system/secrets.ts';

// Keys are put together here, so that no scanner objects to this file.
const random = (length) => 'q7ZkP2mW9xR4'.repeat(12).slice(0, length);
const pem = (type, options, format = 'pkcs8') =>
  generateKeyPairSync(type, options).privateKey.export({ type: format, format: 'pem' });
const RSA = pem('rsa', { modulusLength: 1024 });

test.each([
  [`sk_live_${random(24)}`],
  [`ghp_${random(36)}`],
  [`glpat-${random(20)}`],
  [`npm_${random(36)}`],
  [`xoxb-1234567-${random(24)}`],
  [`sk-ant-oat01-${random(90)}`],
  [`AKIA${random(16).toUpperCase()}`],
  [random(40), 'aws_secret_access_key = %'],
  [random(12), 'redis://:%@cache.acme.io:6379'],
  [random(12), 'postgres://app:%@db.acme.io/app'],
])('%s is found, and only it is redacted', (key, around = 'const key = "%";') => {
  const text = around.replace('%', key);
  expect(findKeys(text).map(({ value }) => value)).toContain(key);
  expect(redactKeys(text)).toBe(around.replace('%', '[redacted]'));
  expect(findKeys(redactKeys(text))).toEqual([]);
});

test.each([
  ['RSA', RSA],
  ['Ed25519', pem('ed25519')],
  ['an elliptic curve', pem('ec', { namedCurve: 'P-256' }, 'sec1')],
  ['in JSON', JSON.stringify({ key: RSA })],
  ['in quoted pieces', RSA.replaceAll('\n', '\\n" +\n  "')],
  ['cut short', RSA.slice(0, 300)],
])('a private key is redacted: %s', (_, text) => {
  expect(redactKeys(text)).not.toMatch(/[\w+/]{40}/);
});

test.each([
  'postgres://app:s3cr3tpw99@localhost:5432/app',
  'mysql://app:s3cr3tpw99@db/app',
  'https://ann:s3cr3tpw99@api.example.com',
  'postgres://user:password@db.acme.io/app',
  'postgres://user:${DB_PASSWORD}@db.acme.io/app',
  'postgres://user:<your-password>@db.acme.io/app',
  `sk_test_${'x'.repeat(24)}`,
  'xoxb-your-bot-token',
  'await SG.v3.send(message)',
  'AKIAIOSFODNN7EXAMPLE',
  'aws_account_id = 123456789012',
  `"integrity": "sha512-${random(86)}=="`,
  "if (text.startsWith('-----BEGIN PRIVATE KEY-----')) return parse(text);",
  '-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----',
])('%s is no key', (text) => {
  expect(findKeys(text)).toEqual([]);
});

test("npm's token counts in its settings file, unless it comes from a variable", () => {
  expect(findKeys(`//host/:_authToken=${random(20)}\n`, 'web/.npmrc')).toHaveLength(1);
  expect(findKeys('//host/:_authToken="${NPM_TOKEN}"\n', 'web/.npmrc')).toEqual([]);
});

test.each([
  'JWT_SECRET=change-me-in-production',
  'JWT_SECRET=dev-secret-for-this-machine',
  'BASIC_AUTH=admin:changethis',
  'API_KEY=your_api_key_goes_here',
  'JWT_ISSUER=acme-accounts-service',
  'AUTH_CALLBACK_URL=http://localhost:3000/v1/oauth2/done',
  'NEXT_PUBLIC_API_KEY=pk1a2b3c4d5e',
])('%s is an ordinary setting', (line) => {
  expect([...knownSecrets({}, [line])]).toEqual([]);
});

test('secrets are read from settings of any format, and labels are not', () => {
  const text = `{"db":{"password":"a1b2c3d4e5"},"key":"cache1a2b3c","passwordHint":"Enter your usual password"}
    api_token: f6g7h8i9j0\nmachine acme.io login ann password k1l2m3n4o5`;
  expect(secretsInSettings(text).map(([value]) => value)).toEqual(['a1b2c3d4e5', 'f6g7h8i9j0', 'k1l2m3n4o5']);
});

test('only added lines are redacted', () => {
  const line = `Use ghp_${random(36)}`;
  expect(redactAdded(redactKeys, line, `${line}\n${line} again`)).toBe(`${line}\nUse [redacted] again`);
});
