import { textAt } from '../formats/json.ts';

const VERBS: Readonly<Record<string, string>> = {
  bash: 'running',
  edit: 'editing',
  write: 'editing',
  apply_patch: 'editing',
  read: 'reading',
  grep: 'searching for',
  glob: 'listing',
  agent: 'delegating',
  task: 'delegating',
  skill: 'loading the skill',
  webfetch: 'fetching',
};

const SUBJECT_FIELDS = ['command', 'file_path', 'filePath', 'pattern', 'url', 'skill', 'name', 'description'];

/** A tool call in a few words, such as "running npm test". */
export function describeTool(tool: string, subject: string | undefined): string {
  const verb = VERBS[tool.toLowerCase()];
  return verb && subject ? `${verb} ${subject}` : `using ${tool}`;
}

/** A refused call. What an MCP server's tool was given means nothing without the tool's name. */
export function describeRefused(tool: string, input: unknown): string {
  return (Object.hasOwn(VERBS, tool.toLowerCase()) && subjectOf(input)) || tool;
}

/** The command, file or query in a tool's input. */
export function subjectOf(input: unknown): string | undefined {
  const patched = /^\*\*\* \w+ File: (.+)$/m.exec(textAt(input, 'patchText') ?? '')?.[1];
  return patched ?? SUBJECT_FIELDS.map((field) => textAt(input, field)).find(Boolean);
}
