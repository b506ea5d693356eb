import { expect, test } from 'vitest';
import { knownSecrets, redactor } from '../../src/system/secrets.ts';

test.each([
  ['ANTHROPIC_API_KEY', 'sk-ant-x1y2z3w4'],
  ['GH_TOKEN', 'ghp_abcdefghijklmnopqrstuvwxyz'],
  ['AWS_SECRET_ACCESS_KEY', '/aB3dE/fgh+IJKlmn0pq'],
  ['PGPASSWORD', 'hunter22'],
  ['DB_PASS', 'correct horse battery staple'],
  ['MYSQL_PWD', 'xQkZrTwP'],
  ['npm_config__authToken', 'f00dfeed0001'],
  ['SLACK_WEBHOOK_URL', 'https://hooks.example/T01/B02/xY3z'],
  ['DATABASE_URL', 'postgres://app:p4ss@w0rd@db.example/app', 'p4ss@w0rd'],
  ['REDIS_URL', 'redis://:p4ss%2Fw0rd@cache.example', 'p4ss/w0rd'],
  ['CONNECTION', 'Server=db;Password=s3cr3t!pw;Pooling=true', 's3cr3t!pw'],
  ['AUTHORIZATION', 'Bearer a1b2c3d4e5', 'a1b2c3d4e5'],
])('%s=%s holds a secret', (name, value, secret = value) => {
  expect(knownSecrets({ [name]: value }, []).get(secret)).toBe(name);
});

test.each([
  ['POSTGRES_PASSWORD', 'postgres'],
  ['DATABASE_URL', 'postgres://postgres:password@localhost:5432/app'],
  ['USE_TOKEN', 'true'],
  ['API_KEY', 'your-api-key'],
  ['API_KEY', '${OTHER_KEY_1}'],
  ['MAX_OUTPUT_TOKENS', '10000000'],
  ['SSH_AUTH_SOCK', '/tmp/ssh-X1/agent.2'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/Users/ann/key1.json'],
  ['TLS_KEY', 'certs/server.key'],
  ['AUTH_URL', 'https://login.example/oauth2/token'],
  ['GIT_AUTHOR_EMAIL', 'ann1@example.com'],
  ['KEYBOARD', 'pc105-intl'],
  ['PWD', '/home/ann/app2'],
])('%s=%s does not', (name, value) => {
  expect([...knownSecrets({ [name]: value }, [])]).toEqual([]);
});

test('reads .env files as people write them', () => {
  const text = '\uFEFFA_KEY=abc123abc\r\nstray\r\n  # note\r\nexport B_TOKEN = "zz99#zz99" # why\r\n';
  expect([...knownSecrets({}, [text, 'A_KEY=other123']).keys()]).toEqual(['abc123abc', 'zz99#zz99', 'other123']);
});

test('redacts a secret as it is, in JSON, in JSON within JSON, and in a URL', () => {
  const secret = 'a"b\\c$&(1)/x';
  const redact = redactor(knownSecrets({ MY_KEY: secret }, []));
  const json = JSON.stringify(secret);
  expect(redact(`${secret} ${encodeURIComponent(secret)}`)).toBe('[redacted MY_KEY] [redacted MY_KEY]');
  expect(JSON.parse(redact(json))).toBe('[redacted MY_KEY]');
  expect(JSON.parse(JSON.parse(redact(JSON.stringify(json))))).toBe('[redacted MY_KEY]');
});

test('redacts the longer of two secrets whole, and a key line by line', () => {
  const line = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSj';
  const env = { A_KEY: 'abc123abc', B_KEY: 'abc123abc456', PRIVATE_KEY: `-----BEGIN-----\n${line}\n-----END-----` };
  expect(redactor(knownSecrets(env, []))(`abc123abc456 ${line}`)).toBe('[redacted B_KEY] [redacted PRIVATE_KEY]');
});

test('with no secrets, text stays as it is', () => {
  expect(redactor(new Map())('plain')).toBe('plain');
});
