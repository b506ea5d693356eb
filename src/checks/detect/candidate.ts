// A command that may become a check, and the reasons for which it cannot.

import { relative } from 'node:path';
import type { CheckKind, Folder } from './folder.ts';
import { packagesOf } from './node-manager.ts';
import { providerOf, type Subproject } from './subprojects.ts';
import type { ToolUse, Trace } from './trace.ts';

export interface Candidate extends Trace {
  /** As it runs from the project's folder. */
  run: string;
  /** Where it goes among the checks. */
  kind: CheckKind;
  folder: Folder;
}

/** A command that looks like a check, or that CI runs, and that vralphy does not run. */
export interface LeftOut {
  run: string;
  /** A clause, such as `it publishes (npm publish)`. */
  why: string;
  /** The workflow that has it, if one does. */
  file?: string;
}

/** The first of these tools that would not be there after the project's own install. */
export function uninstalledTool(tools: readonly ToolUse[], subprojects: readonly Subproject[]): ToolUse | undefined {
  return tools.find((tool) => {
    if (tool.toolchain === null) return false;
    const provider = providerOf(tool, subprojects);
    if (!provider) return tool.needs !== null || !subprojects.some(({ toolchain }) => toolchain === tool.toolchain);
    return (
      isPackageApart(tool, provider) || (tool.needs !== null && provider.installs?.(tool.needs, tool.folder) === false)
    );
  });
}

/** A package such as a website or an example, whose dependencies the install of the project leaves out. */
function isPackageApart({ toolchain, folder }: ToolUse, provider: Subproject): boolean {
  if (toolchain !== 'node' || folder === provider.folder || !folder.has('package.json')) return false;
  return !provider.folder.once(packagesOf).includes(relative(provider.folder.path, folder.path));
}

/** A recipe that calls `pytest` by its bare name finds it only in the project's environment. */
export function activated(run: string, { tools }: Trace, subprojects: readonly Subproject[]): string {
  const bare = tools.find(({ toolchain, step }) => toolchain === 'python' && isBare(step.text));
  const activation = bare && providerOf(bare, subprojects)?.activation;
  return activation && /^(?:make|(?:ba)?sh|\S*\/)/.test(run) && !run.startsWith('cd ') ? `${activation} ${run}` : run;
}

function isBare(command: string): boolean {
  return !/^(?:\w+=\S* )*(?:uvx?|poetry|pdm|pipenv|hatch|\S*\/\S*) /.test(command);
}
