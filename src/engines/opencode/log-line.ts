import { parseJson } from '../../formats/json.ts';

const FIELD = /(?<=^| )([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)/g;
const LONGEST_LINE = 8000;

/** The `key=value` fields of a line of OpenCode's log, or `null` for any other line. */
export function logFields(line: string): Record<string, string | undefined> | null {
  if (!/^timestamp=\S+ level=/.test(line)) return null;
  const fields = [...line.slice(0, LONGEST_LINE).matchAll(FIELD)].map(([, key = '', value = '']) => {
    const unquoted = parseJson(value);
    return [key, typeof unquoted === 'string' ? unquoted : value] as const;
  });
  return Object.fromEntries(fields);
}
