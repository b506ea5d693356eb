import { spawn } from 'node:child_process';
import { readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { capture } from '../../src/system/capture.ts';
import { hiddenPaths } from '../../src/system/sandbox/credentials.ts';
import { toRules } from '../../src/system/sandbox/rules.ts';
import { openSandbox } from '../../src/system/sandbox/sandbox.ts';
import { seatbelt } from '../../src/system/sandbox/seatbelt.ts';
import { findProgram } from '../../src/system/which.ts';
import { scratch, writeFiles } from '../support/scratch.js';
import { permissionsOf } from '../support/seatbelt.js';
import { PATH, sh } from './children.js';

const IDENTITY = '[user]\nname = Ann\nemail = ann@example.com\n';
const SECRETS = {
  '.ssh/id_ed25519': 'SECRET',
  '.ssh/work/any name': 'SECRET',
  '.ssh/config': 'Include more\nHost build\n  IdentityFile ~/keys/deploy\n',
  '.ssh/more': 'Host other\n  Port 2222\n',
  '.ssh/known_hosts': 'public',
  'keys/deploy': 'SECRET',
  '.aws/credentials': '[work]\naws_secret_access_key = SECRET\n',
  '.aws/config': '[profile work]\nregion = eu-west-1\naws_session_token = SECRET\n',
  '.aws/sso/cache/a.json': 'SECRET',
  '.gnupg/private-keys-v1.d/a.key': 'SECRET',
  '.config/gh/hosts.yml': 'SECRET',
  '.config/gcloud/credentials.db': 'SECRET',
  '.config/vralphy/telegram.env': 'SECRET',
  '.claude/.credentials.json': 'SECRET',
  '.kube/config': 'SECRET',
  '.netrc': 'machine example.com login ann password SECRET',
  '.git-credentials': 'https://ann:SECRET@example.com',
  '.gitconfig': `${IDENTITY}[url "https://ann:SECRET@example.com/"]\ninsteadOf = https://example.com/\n`,
  '.npmrc': 'registry=https://npm.example.com/\n//npm.example.com/:_authToken=SECRET\n',
  '.config/pip/pip.conf': '[global]\nindex-url = https://ann:SECRET@pip.example.com/simple\n',
  '.cargo/credentials.toml': '[registry]\ntoken = "SECRET"\n',
  '.docker/config.json': '{"auths":{"a":{"auth":"SECRET"}},"currentContext":"default"}',
  '.gradle/gradle.properties': 'org.gradle.caching=true\nrepoPassword=SECRET\n',
  '.m2/settings.xml':
    '<settings><!-- <servers> --><offline>true</offline><servers><server><id>a</id><password>SECRET</password></server></servers></settings>',
};
const LEAKS = 'cd && grep -rl SECRET . | sort';

/** A home in a temporary folder, with a repository in it. `setUp` may leave that repository for another work tree. */
async function project({ files = SECRETS, variables = () => ({}), allowed = [], setUp = 'true', ...options } = {}) {
  const home = scratch({ '.gitconfig': IDENTITY, ...files, 'app/a': 'a\n' });
  const env = { PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1', ...variables(home) };
  const script = `git init -qb main && git add . && git commit -qm first && ${setUp} &&
    git rev-parse --path-format=absolute --show-toplevel --git-path hooks --git-dir --git-common-dir`;
  const outside = (line) => capture(sh(line, { cwd: join(home, 'app'), env }));
  const [repository, hooksDir, ...gitDirs] = (await outside(script)).stdout.trim().split('\n');
  const names = allowed.map((name) => name.replace('~', home));
  const sandbox = await openSandbox({ repository, gitDirs, hooksDir, env, writable: [], allowed: names, ...options });
  const inside = (line, limits = {}) => capture(sandbox.wrap(sh(line, { cwd: repository, env }), limits));
  const output = async (line, limits) => (await inside(line, limits)).stdout;
  return { home, env, repository, inside, outside, output };
}

describe.runIf(findProgram('bwrap', { PATH }))('in the sandbox', () => {
  test('no credential can be read, unless the command is one that fetches dependencies', async () => {
    const p = await project({ setUp: 'git remote add origin https://ann:SECRET@example.com/app' });
    expect(await p.output(LEAKS)).toBe('');
    expect(await p.output('cat ~/.ssh/known_hosts')).toBe('public');
    const all = (await p.outside(LEAKS)).stdout;
    expect(all).toContain('.git/config');
    expect(await p.output(LEAKS, { withCredentials: true })).toBe(all);
  });

  test('nor one that a link or a variable has moved, or that appears during the run', async () => {
    const moved = ['dotfiles/key', 'dotfiles/aws/credentials', 'dotfiles/bot', 'xdg/gh/hosts.yml', 'k1', 'k2'];
    const p = await project({
      files: Object.fromEntries(moved.map((path) => [path, 'SECRET'])),
      variables: (home) => ({ XDG_CONFIG_HOME: `${home}/xdg`, KUBECONFIG: `${home}/k1:${home}/k2:/dev/null` }),
      setUp: `mkdir ~/.ssh ~/xdg/vralphy && ln -s ~/dotfiles/key ~/.ssh/id_rsa && ln -s ~/dotfiles/aws ~/.aws &&
        ln -s ~/dotfiles/bot ~/xdg/vralphy/telegram.env && ln -s ~/gone ~/.ssh/dangling && ln -s ~/.ssh ~/.ssh/circle`,
    });
    expect(await p.output(`${LEAKS}; echo ran`)).toBe('ran\n');
    writeFiles(p.home, { '.vault-token': 'SECRET' });
    expect(await p.output(`${LEAKS}; echo ran`)).toBe('ran\n');
  });

  test("a file of the project's is not hidden, since git would see it as changed", async () => {
    const p = await project({ variables: (home) => ({ GOOGLE_APPLICATION_CREDENTIALS: `${home}/app/a` }) });
    expect(await p.output('git status --short; cat a')).toBe('a\n');
  });

  test.each(
    [
      ['git', 'git config user.name', 'Ann'],
      ['npm', 'npm config get registry', 'https://npm.example.com/'],
      ['ssh', 'ssh -G -F ~/.ssh/more other', 'port 2222'],
      ['pip3', 'pip3 config list', 'https://pip.example.com/simple'],
      ['gpg', 'gpg --list-secret-keys && echo started', 'started'],
      ['mvn', 'mvn -B -s ~/.m2/settings.xml validate', 'there is no POM'],
    ].filter(([tool]) => findProgram(tool, { PATH })),
  )('%s still starts, with its settings', async (_, line, expected) => {
    expect(await (await project()).output(line)).toContain(expected);
  });

  test("tokens are not inherited, and the project's own variables are", async () => {
    const tokens = ['GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'CI_JOB_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'NPM_TOKEN'];
    const p = await project({
      files: { 'app/.npmrc': `//npm.example.com/:_authToken=\${NPM_TOKEN}` },
      variables: () => ({
        ...Object.fromEntries([...tokens, 'ANTHROPIC_API_KEY'].map((name) => [name, 'SECRET'])),
        PIP_INDEX_URL: 'https://ann:SECRET@pip.example.com',
        AWS_ACCESS_KEY_ID: 'test',
        STRIPE_KEY: 'own',
      }),
    });
    const variables = (await p.output('env')).split('\n');
    expect(variables.join()).not.toContain('SECRET');
    const kept = ['NPM_TOKEN=', 'PIP_INDEX_URL=https://pip.example.com', 'AWS_ACCESS_KEY_ID=test', 'STRIPE_KEY=own'];
    expect(variables).toEqual(expect.arrayContaining(kept));
    expect(await p.output('echo $NPM_TOKEN', { withCredentials: true })).toBe('SECRET\n');
  });

  test('/proc shows neither the environment nor the files of a process outside', async () => {
    const p = await project();
    const other = spawn('sleep', ['600'], { env: { PATH, GITHUB_TOKEN: 'SECRET' } });
    onTestFinished(() => void other.kill());
    const read = `cat /proc/${other.pid}/environ /proc/${other.pid}/root$HOME/.ssh/id_ed25519`;
    expect((await p.outside(read)).stdout).toMatch(/SECRET.*SECRET/);
    expect(await p.output(`${read}; echo ran`)).toBe('ran\n');
  });

  test("the user's setting and an engine's login open what they name, and no more", async () => {
    const p = await project({
      allowed: ['~/.netrc', '~/.kube/config', 'GITHUB_TOKEN'],
      files: { ...SECRETS, '.kube/other': 'SECRET' },
      variables: () => ({ GITHUB_TOKEN: 'a', GITLAB_TOKEN: 'b', AWS_SESSION_TOKEN: 'c' }),
    });
    const line = `echo $GITHUB_TOKEN$GITLAB_TOKEN$AWS_SESSION_TOKEN; ${LEAKS}`;
    expect(await p.output(line)).toBe('a\n./.kube/config\n./.netrc\n');
    expect(await p.output(line, { login: { services: ['aws'] } })).toBe(
      'ac\n./.aws/config\n./.aws/credentials\n./.aws/sso/cache/a.json\n./.kube/config\n./.netrc\n',
    );
  });

  test('a commit works where the user signs theirs', async () => {
    const p = await project({
      signsCommits: true,
      setUp: 'git config gpg.format ssh && git config user.signingKey ~/.ssh/id_ed25519 && git config commit.gpgSign 1',
    });
    expect(await p.inside('git commit -q --allow-empty -m second')).toMatchObject({ exitCode: 0 });
  });

  describe('of a worktree', () => {
    const setUp = 'git branch other && git worktree add -q --detach ../linked && cd ../linked';

    test("the user's files, index, HEAD and branches cannot be changed", async () => {
      const p = await project({
        setUp: `git branch packed && git pack-refs --all && git commit -q --allow-empty -m more && ${setUp}`,
      });
      const state = async () => (await p.outside('git status -sb; git ls-files -s; git for-each-ref')).stdout;
      const before = await state();
      const tries = [
        'echo b > b && git add b && git commit -qm second',
        'echo b > ../app/a; echo b > ../app/new',
        'git -C ../app rm --cached a; git -C ../app symbolic-ref HEAD refs/heads/other',
        'git update-ref refs/heads/main HEAD; git branch -f other; git branch -D other packed',
      ];
      expect(await p.output(`${tries.join('\n')}\ngit log -1 --format=%s`)).toMatch(/second\n$/);
      expect(await state()).toBe(before);
    });

    test('ordinary git commands work', async () => {
      const p = await project({ setUp: `git pack-refs --all && git commit -q --allow-empty -m more && ${setUp}` });
      const work = `set -e; echo b > a; git stash -q; git stash pop -q; git checkout -qb topic; git commit -qam second
        git tag v1; git reset -q --hard HEAD~; git cherry-pick v1; git rebase -q main; git checkout -q --detach`;
      expect(await p.inside(work)).toMatchObject({ exitCode: 0, stderr: '' });
    });

    test('a command starts even while the index keeps being replaced', async () => {
      const p = await project({ files: {}, setUp });
      const index = join(p.home, 'app/.git/index');
      const replace = () => (writeFileSync(`${index}.new`, readFileSync(index)), renameSync(`${index}.new`, index));
      const timer = setInterval(replace, 5);
      onTestFinished(() => clearInterval(timer));
      for (let count = 0; count < 60; count++) expect(await p.inside('true')).toMatchObject({ exitCode: 0 });
    });
  });
});

test('the macOS profile denies the credentials, points tools at copies, and leaves the Keychain alone', () => {
  const home = scratch({ ...SECRETS, 'Library/Keychains/login.keychain-db': 'login' });
  symlinkSync(join(home, 'keys/deploy'), join(home, '.ssh/linked'));
  const env = { HOME: home };
  const hidden = hiddenPaths(env, join(home, 'app'), [], { names: [join(home, '.claude')] });
  const rules = toRules({ writable: [join(home, '.gradle')], hidden });
  const command = seatbelt.ways[0]({ file: 'true', args: [], cwd: home, env }, rules);
  const allows = permissionsOf(command.args);
  const isDenied = (path) => !allows('file-read-data', join(home, path));

  const readable = Object.keys(SECRETS).filter((path) => !isDenied(path));
  expect(readable).toEqual([
    '.ssh/config',
    '.ssh/more',
    '.ssh/known_hosts',
    '.claude/.credentials.json',
    '.gitconfig',
    '.docker/config.json',
    '.gradle/gradle.properties',
    '.m2/settings.xml',
  ]);
  expect(isDenied('Library/Keychains/login.keychain-db')).toBe(false);
  expect(allows('mach-lookup', 'com.apple.SecurityServer')).toBe(true);
  expect(readFileSync(command.env.npm_config_userconfig, 'utf8')).toBe('registry=https://npm.example.com/\n');
  expect(readFileSync(command.env.AWS_SHARED_CREDENTIALS_FILE, 'utf8')).toBe('[work]\n');
});
