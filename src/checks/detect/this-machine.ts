// Detection reads only the project's files. These also show tools that a developer may well do without.

import type { Environment } from '../../system/command.ts';
import { findProgram } from '../../system/which.ts';
import { detectChecks, detectSetup } from './index.ts';

const PYTHON_MANAGER = /(?<=^|&& )(uv|poetry|pdm|pipenv) (?:run )?/;
const LINTER = /(?<=^|&& )(golangci-lint|ruff|flake8|mypy|pyright)(?= |$)/;

/** The detected checks that can run here, and the linters that were left out because they are not installed. */
export function checksForMachine(root: string, env: Environment): { checks: string[]; missing: string[] } {
  const all = detectChecks(root).map((run) => (isDoneByHand(run, env) ? run.replace(PYTHON_MANAGER, '') : run));
  const missing = all.filter((run) => {
    const linter = LINTER.exec(run)?.[1];
    // Without the language itself the machine is not set up yet, and says nothing about what its user wants.
    return linter && !findProgram(linter, env) && findProgram(linter === 'golangci-lint' ? 'go' : 'python3', env);
  });
  return { checks: all.filter((run) => !missing.includes(run)), missing };
}

export function setupForMachine(root: string, env: Environment): string[] {
  return detectSetup(root).filter((command) => !isDoneByHand(command, env));
}

/** Whether the command needs a Python package manager that the user lacks, having activated an environment instead. */
function isDoneByHand(command: string, env: Environment): boolean {
  const manager = PYTHON_MANAGER.exec(command)?.[1];
  return manager !== undefined && Boolean(env.VIRTUAL_ENV || env.CONDA_PREFIX) && !findProgram(manager, env);
}
