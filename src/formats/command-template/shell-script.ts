/** The quote or bracket that encloses some shell text. `(` and a backtick start a command, with its own quoting. */
type Context = '(' | '`' | '"' | "'";

const HERE_DOCUMENT = /(?<!<)<<(?!<)/;
const OPERATOR = /[|&;<>()*?[~\n#]/;

/** A template in pieces: each placeholder, each escaped character, `$(`, and every other character by itself. */
function* scan(template: string, placeholder: RegExp): Generator<{ text: string; within: Context | undefined }> {
  const open: Context[] = [];
  const [literal, active] = ['', String.raw`\\.|\$\(|`].map(
    (more) => new RegExp(`${placeholder.source}|${more}.`, 'sy'),
  );
  for (let at = 0; at < template.length && literal && active; ) {
    const within = open.at(-1);
    const pattern = within === "'" ? literal : active;
    pattern.lastIndex = at;
    const [text = ''] = pattern.exec(template) ?? [];
    at += text.length;
    yield { text, within };
    if (text === (within === '(' ? ')' : within)) open.pop();
    else if (within === "'") continue;
    else if (text === '$(' || text === '`') open.push(text === '`' ? text : '(');
    else if (within !== '"' && (text === '(' || text === '"' || text === "'")) open.push(text);
  }
  if (open.length > 0) throw new Error(`a ${open.at(-1)} is never closed`);
}

/** Whether a command line needs a shell, and not just splitting into words. Throws where a quote is left open. */
export function needsShell(template: string, placeholder: RegExp): boolean {
  const pieces = [...scan(template, placeholder)];
  const isSyntax = ({ text, within }: (typeof pieces)[number]) =>
    within !== "'" && (/^[$`]/.test(text) || (within !== '"' && text.length === 1 && OPERATOR.test(text)));
  return /^\s*\w+=/.test(template) || pieces.some(isSyntax);
}

/**
 * The template as a script that takes the placeholders' values as its arguments, in the order of `names`.
 * The shell expands each as one word and never reads it as code, so no value needs escaping.
 */
export function shellScript(template: string, placeholder: RegExp): { script: string; names: string[] } {
  const names: string[] = [];
  const whole = new RegExp(`^${placeholder.source}$`);
  let script = '';
  let unquoted = '';
  for (const { text, within } of scan(template, placeholder)) {
    const name = whole.exec(text)?.[1];
    if (name === undefined) {
      script += text;
      unquoted += within === '"' || within === "'" ? ' ' : text;
      continue;
    }
    if (HERE_DOCUMENT.test(unquoted)) throw new Error(`${text} stands after a <<, where it cannot be quoted`);
    if (!names.includes(name)) names.push(name);
    const parameter = `\${${names.indexOf(name) + 1}}`;
    script += within === '"' ? parameter : within === "'" ? `'"${parameter}"'` : `"${parameter}"`;
  }
  return { script, names };
}
