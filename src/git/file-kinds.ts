import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readToSearch } from '../system/file-contents.ts';

const DOTENV = /^(\.env([.-].+)?|.+\.env|\.envrc|\.dev\.vars)$/i;
const DOTENV_SAMPLE = /(^|[.-])(example|sample|template|dist|defaults|schema)(\.|$)|\.([cm]?[jt]s|md)$/i;
const SECRET_NAME =
  /^(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|\.netrc|\.pgpass|\.pypirc|\.git-credentials|credentials(\.json)?|master\.key|.+\.(p12|pfx|jks|keystore|ppk|tfstate))$/i;
// The header, then key material: source code that only mentions the header is no key.
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----/;
const KEY_FILE = /^\s*-----BEGIN |^Bag Attributes|"private_key"\s*:/;
const REGISTRY_TOKEN = /(_authToken|_password|_auth|npmAuthToken)\s*[=:]\s*(?!["']?\$)\S/;
const LARGEST_KEY_FILE = 32_768;

const INSTALLED =
  /(^|\/)(node_modules|bower_components|\.pnpm-store|\.venv|\.tox|\.nox|__pycache__|\.(pytest|mypy|ruff)_cache|\.gradle|vendor\/bundle|[^/]+\.egg-info)(\/|$)/;
const BUILT_FOLDER =
  /(^|\/)(dist|build|out|target|obj|coverage|te?mp|logs?|\.?cache|\.next|\.nuxt|\.turbo|\.svelte-kit)\//;
const BUILT_FILE =
  /\.(o|a|so|class|pyc|log|tmp|pid|map|tsbuildinfo|eslintcache|coverage|DS_Store|sw[op])$|-(wal|shm|journal)$/;
const EDITOR_FILE = /(\.sw[op]|~|(^|\/)(\.[^/]*\.sw[a-p]|\.DS_Store|\.#[^/]*))$/;

/** A new path that is nobody's work, or that would do harm in a commit. One that ends in `/` is a repository. */
export function isUnfitToAdd(top: string, path: string): boolean {
  return path.endsWith('/') || isEditorFile(path) || isInstalled(top, path) || looksSecret(top, path);
}

/** What an editor or a file browser leaves beside the files that it has open. */
export function isEditorFile(path: string): boolean {
  return EDITOR_FILE.test(path);
}

export function isDotenv(path: string): boolean {
  return DOTENV.test(basename(path)) && !DOTENV_SAMPLE.test(basename(path));
}

export function hasSecretName(path: string): boolean {
  return isDotenv(path) || SECRET_NAME.test(basename(path));
}

/** Whether a file is a secret as a whole, by its name or by what it holds. */
export function looksSecret(top: string, path: string): boolean {
  if (hasSecretName(path)) return true;
  const text = readToSearch(join(top, path), LARGEST_KEY_FILE)?.toString('latin1') ?? '';
  if (/^\.(npmrc|yarnrc\.yml)$/.test(basename(path))) return REGISTRY_TOKEN.test(text);
  return KEY_FILE.test(text) && PRIVATE_KEY.test(text);
}

/** Part of a dependency folder, a tool's cache or a virtual environment of any name. */
export function isInstalled(top: string, path: string): boolean {
  if (INSTALLED.test(path)) return true;
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    if (existsSync(join(top, folder, 'pyvenv.cfg'))) return true;
  }
  return false;
}

/** An ignored path that a tool makes again, and that would do harm if an old copy came back. */
export function isRebuilt(top: string, path: string): boolean {
  return BUILT_FOLDER.test(path) || BUILT_FILE.test(path) || isInstalled(top, `${path}.`);
}
