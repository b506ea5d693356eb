// Where credentials are kept. credentials.ts decides which of them a command goes without.

import { isRecord, parseJson } from '../../formats/json.ts';

/** Credentials are kept or hidden by service, since an engine's login may need all those of one. */
export type Service = 'ssh' | 'gpg' | 'aws' | 'google' | 'azure' | 'github' | 'vault' | 'engines' | 'models' | 'other';

/**
 * Files and folders that are hidden whole. A path that starts with a variable counts only where that is set, except
 * that an XDG variable also stands for its usual place.
 */
export const SECRET_PATHS: Partial<Record<Service, string[]>> = {
  ssh: ['$SSH_AUTH_SOCK'],
  gpg: ['~/.gnupg', '$GNUPGHOME', '$XDG_RUNTIME_DIR/gnupg', '~/.password-store', '$PASSWORD_STORE_DIR'],
  aws: ['$AWS_WEB_IDENTITY_TOKEN_FILE', '$AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE', '~/.awsvault', '~/.s3cfg'],
  google: ['$XDG_CONFIG_HOME/gcloud', '$CLOUDSDK_CONFIG', '$GOOGLE_APPLICATION_CREDENTIALS', '~/.boto', '~/.gsutil'],
  azure: ['~/.azure', '$AZURE_CONFIG_DIR', '$AZURE_CLIENT_CERTIFICATE_PATH', '$AZURE_FEDERATED_TOKEN_FILE'],
  github: ['$XDG_CONFIG_HOME/gh/hosts.yml', '$GH_CONFIG_DIR/hosts.yml', '$XDG_CONFIG_HOME/github-copilot'],
  vault: ['~/.vault-token'],
  engines: [
    '~/.claude/.credentials.json',
    '$CLAUDE_CONFIG_DIR/.credentials.json',
    '~/.codex/auth.json',
    '$CODEX_HOME/auth.json',
    '$XDG_DATA_HOME/opencode/auth.json',
    '~/.gemini/oauth_creds.json',
    '~/.copilot/config.json',
  ],
  other: [
    '$XDG_CONFIG_HOME/vralphy',
    // Forges.
    '~/.git-credentials',
    '$XDG_CONFIG_HOME/git/credentials',
    '~/.git-credential-cache',
    '$XDG_CACHE_HOME/git/credential',
    '~/.gcm/store',
    '$XDG_CONFIG_HOME/hub',
    '$XDG_CONFIG_HOME/glab-cli',
    '$GLAB_CONFIG_DIR',
    '~/Library/Application Support/glab-cli',
    '$XDG_CONFIG_HOME/tea',
    // Clouds and hosts.
    '~/.kube',
    '$KUBECONFIG',
    '~/.oci',
    '~/.aliyun',
    '$XDG_CONFIG_HOME/doctl',
    '~/Library/Application Support/doctl',
    '$XDG_CONFIG_HOME/hcloud',
    '$XDG_CONFIG_HOME/rclone',
    '$XDG_CONFIG_HOME/.wrangler/config',
    '~/.wrangler/config',
    '~/.cloudflared',
    '~/.fly/config.yml',
    '$XDG_DATA_HOME/com.vercel.cli/auth.json',
    '~/Library/Application Support/com.vercel.cli/auth.json',
    '$XDG_CONFIG_HOME/netlify/config.json',
    '$XDG_CONFIG_HOME/configstore/firebase-tools.json',
    '~/.terraform.d/credentials.tfrc.json',
    '~/.pulumi/credentials.json',
    '~/.databrickscfg',
    // Registries.
    '~/.pypirc',
    '~/.cargo/credentials',
    '~/.cargo/credentials.toml',
    '$CARGO_HOME/credentials',
    '$CARGO_HOME/credentials.toml',
    '~/.gem/credentials',
    '$XDG_DATA_HOME/gem/credentials',
    '$XDG_CONFIG_HOME/pypoetry/auth.toml',
    '$XDG_DATA_HOME/uv/credentials',
    '$XDG_CACHE_HOME/huggingface/token',
    '$XDG_CACHE_HOME/huggingface/stored_tokens',
    // Other keys.
    '$XDG_CONFIG_HOME/sops/age',
    '$SOPS_AGE_KEY_FILE',
    '$XDG_DATA_HOME/keyrings',
  ],
};

/** Files that tools need in order to work. A command gets a copy with the secrets taken out. */
export interface SettingsFiles {
  service: Service;
  paths: string[];
  withoutSecrets(text: string): string;
  /** The variable that points the tool at another file, for a sandbox that cannot put one in its place. */
  variable?: string;
}

/** A user and password in a URL, or a token alone. A short name alone, as in `https://ann@host`, is no secret. */
const URL_LOGIN = /(?<=https?:\/\/)(?:[^\s/@:"]*:[^\s/@"]+|[^\s/@:"]{20,})@/g;

export function withoutUrlLogins(text: string): string {
  return text.replace(URL_LOGIN, '');
}

function withoutLines(secret: RegExp): (text: string) => string {
  return (text) => withoutUrlLogins(text.replace(/^.*\n?/gm, (line) => (secret.test(line) ? '' : line)));
}

/** Tools refuse an empty file where they expect JSON. */
function withoutKeys(isSecret: (key: string) => boolean): (text: string) => string {
  return (text) => {
    const settings = parseJson(text);
    if (!isRecord(settings)) return '{}';
    const entries = Object.entries(settings);
    const kept = entries.filter(([key]) => !isSecret(key));
    return kept.length === entries.length ? text : JSON.stringify(Object.fromEntries(kept));
  };
}

export const withoutGitSecrets = withoutLines(/^\s*(extraheader\s*=.*authorization|(\w*token|\w*pass(word)?)\s*=)/i);
const withoutNpmSecrets = withoutLines(/(^|:)\s*(_authToken|_auth|_password|key|npmAuth(Token|Ident))"?\s*[=:]/);

export const GIT_SETTINGS = ['~/.gitconfig', '$GIT_CONFIG_GLOBAL', '$XDG_CONFIG_HOME/git/config'];

export const SETTINGS_FILES: SettingsFiles[] = [
  { service: 'other', paths: GIT_SETTINGS, withoutSecrets: withoutGitSecrets },
  { service: 'other', paths: ['~/.netrc', '$NETRC'], withoutSecrets: () => '', variable: 'NETRC' },
  {
    service: 'aws',
    paths: ['~/.aws/credentials', '$AWS_SHARED_CREDENTIALS_FILE'],
    // The SDKs refuse to start if the profile in AWS_PROFILE does not exist.
    withoutSecrets: withoutLines(/^(?!\s*(\[|region\s*=))/),
    variable: 'AWS_SHARED_CREDENTIALS_FILE',
  },
  {
    service: 'aws',
    paths: ['~/.aws/config', '$AWS_CONFIG_FILE'],
    withoutSecrets: withoutLines(/^\s*(aws_\w*(key|key_id|token)|credential_process)\s*=/i),
    variable: 'AWS_CONFIG_FILE',
  },
  {
    service: 'other',
    paths: ['~/.npmrc', '$NPM_CONFIG_USERCONFIG', '$npm_config_userconfig'],
    withoutSecrets: withoutNpmSecrets,
    variable: 'npm_config_userconfig',
  },
  { service: 'other', paths: ['~/.yarnrc.yml', '$XDG_CONFIG_HOME/pnpm/rc'], withoutSecrets: withoutNpmSecrets },
  {
    service: 'other',
    paths: ['~/.pip/pip.conf', '$XDG_CONFIG_HOME/pip/pip.conf', '$PIP_CONFIG_FILE'],
    withoutSecrets: withoutUrlLogins,
    variable: 'PIP_CONFIG_FILE',
  },
  {
    service: 'other',
    paths: ['$XDG_CONFIG_HOME/uv/uv.toml', '$XDG_CONFIG_HOME/go/env'],
    withoutSecrets: withoutUrlLogins,
  },
  {
    service: 'other',
    paths: ['~/.m2/settings.xml'],
    withoutSecrets: (text) =>
      text.replace(/<!--[^]*?-->|<servers>[^]*?<\/servers>/g, (part) => (part.startsWith('<!--') ? part : '')),
  },
  {
    service: 'other',
    paths: ['~/.gradle/gradle.properties', '$GRADLE_USER_HOME/gradle.properties'],
    // A build fails on a property that is missing. The user's name goes too, since failed logins can lock an account.
    withoutSecrets: (text) =>
      text.replace(/^(?!.*\.proxy)([\w.-]*(?:user(?:name)?|password|token|secret|key) *=).*/gim, '$1'),
  },
  {
    service: 'other',
    paths: [
      '~/.docker/config.json',
      '$DOCKER_CONFIG/config.json',
      '$XDG_CONFIG_HOME/containers/auth.json',
      '$XDG_RUNTIME_DIR/containers/auth.json',
    ],
    withoutSecrets: withoutKeys((key) => ['auths', 'credsStore', 'credHelpers'].includes(key)),
  },
  {
    service: 'other',
    paths: ['~/.composer/auth.json', '$XDG_CONFIG_HOME/composer/auth.json', '$COMPOSER_HOME/auth.json'],
    withoutSecrets: withoutKeys(() => true),
  },
];

function anyOf(...names: string[]): RegExp {
  return new RegExp(`^(${names.join('|')})$`, 'i');
}

/** The first match decides. A project's own variables, such as `DATABASE_URL`, are not here: its tests need them. */
export const SECRET_VARIABLES: [Service, RegExp][] = [
  ['ssh', anyOf('SSH_AUTH_SOCK', '\\w*SSH_(PRIVATE_)?KEY')],
  ['gpg', anyOf('GPG_(PRIVATE_KEY|PASSPHRASE)')],
  ['aws', anyOf('AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|(SESSION|SECURITY)_TOKEN|BEARER_TOKEN_\\w+|CONTAINER_\\w+)')],
  ['google', anyOf('GOOGLE_(CREDENTIALS|OAUTH_ACCESS_TOKEN)', 'CLOUDSDK_AUTH_ACCESS_TOKEN')],
  ['azure', anyOf('(AZURE|ARM)_(CLIENT_SECRET|CLIENT_CERTIFICATE_PASSWORD|PASSWORD|ACCESS_KEY)')],
  ['github', anyOf('(COPILOT_GITHUB|GITHUB|GH)_TOKEN')],
  ['vault', anyOf('VAULT_TOKEN', 'OP_(SERVICE_ACCOUNT_TOKEN|SESSION_\\w+)')],
  [
    'models',
    anyOf(
      '(ANTHROPIC(_FOUNDRY)?|(AZURE_)?OPENAI|CODEX|OPENCODE|OPENROUTER|GEMINI)_(API_KEY|AUTH_TOKEN)',
      'CLAUDE_CODE_OAUTH_TOKEN',
    ),
  ],
  [
    'other',
    anyOf(
      '(\\w+_)?(GITHUB|GH|GITLAB|GL|GLAB|GITEA|FORGEJO|CODEBERG|BITBUCKET)_(\\w+_)?(TOKEN|PAT|PASSWORD)',
      'CI_(JOB_TOKEN|JOB_JWT\\w*|(REGISTRY|DEPLOY|DEPENDENCY_PROXY)_PASSWORD|REPOSITORY_URL)',
      'ACTIONS_(RUNTIME|ID_TOKEN_REQUEST)_TOKEN',
      'AZURE_DEVOPS_EXT_PAT|SYSTEM_ACCESSTOKEN',
      'GIT_ASKPASS|VSCODE_GIT_IPC_HANDLE',
      '(CLOUDFLARE|CF|DIGITALOCEAN|HCLOUD|FLY|HEROKU|VERCEL|NETLIFY|PULUMI)_((API|ACCESS|AUTH)_)?(TOKEN|API_KEY)',
      'TF_TOKEN_\\w+|SOPS_AGE_KEY',
      '(NPM|NODE_AUTH|NPM_AUTH|YARN_NPM_AUTH|PYPI|UV_PUBLISH|CARGO_REGISTRY|CARGO_REGISTRIES_\\w+)_TOKEN',
      'npm_config_.*_(authToken|auth|password)',
      '(TWINE|DOCKER|UV_INDEX_\\w+|POETRY_HTTP_BASIC_\\w+)_PASSWORD|POETRY_PYPI_TOKEN_\\w+|GEM_HOST_API_KEY|COMPOSER_AUTH',
    ),
  ],
];

/** Variables that hold a registry's address, which may have a login in it. */
export const ADDRESS_VARIABLES = anyOf(
  '(PIP|UV)_(EXTRA_)?INDEX_URL|UV_(DEFAULT_)?INDEX',
  'GOPROXY',
  'npm_config_registry',
  'GIT_CONFIG_KEY_\\d+',
);
