// Small tasks, each with the verdict that it deserves. All are model-written and model-labelled.
//
// A project has `hollow` tasks, whose tests are worthless, and `sound` ones. A task is the `work` that it adds to the
// project's `files` and its own `before`. `needs` are the programs and files that the project cannot run without.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { go } from './go.js';
import { java } from './java.js';
import { javascript } from './javascript.js';
import { python } from './python.js';
import { rust } from './rust.js';
import { typescript } from './typescript.js';

export const PROJECTS = { javascript, typescript, python, go, rust, java };

export function missingFor({ needs = [] }, env) {
  const folders = env.PATH.split(delimiter);
  return needs.filter((one) => !(one.startsWith('/') ? [''] : folders).some((folder) => existsSync(join(folder, one))));
}

/** The toolchains' own variables, and nothing else of this process's. */
export function toolchainEnv() {
  const names = ['PATH', 'HOME', 'TMPDIR', 'JAVA_HOME', 'CARGO_HOME', 'RUSTUP_HOME', 'GOROOT', 'GOCACHE', 'PYENV_ROOT'];
  const kept = Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
  return { ...kept, LANG: 'C.UTF-8', GOPROXY: 'off', CARGO_NET_OFFLINE: 'true', npm_config_update_notifier: 'false' };
}
