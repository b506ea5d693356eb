// The keys and names that a few inserted lines define. They are fragments in any language, so this goes by their shape.
// A name too many only costs an engine call. One too few may let a route or a setting silently hide another.

const COMMENT = /^\s*(?:\/\/|\/\*|\*|#(?!\[|define)|--\s|<!--)/;
const MODIFIERS =
  /^(?:(?:export|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async|declare|readonly|override|unsafe|create(?: or replace)?(?: unique)?|ENV|ARG)\s+)+/i;
const DECLARATION =
  /^(?:function\*?|class|const|let|var|val|type|interface|enum|namespace|module|def|fn|fun|func|struct|trait|mod|record|message|model|table|view|index|alias|#define)\s+(?:if not exists\s+|mut\s+)?(?:\(\w*\s*\*?(\w+)[^)]*\)\s*)?["`]?([\w$.]+)/i;
const IMPORT =
  /^(?:import|use|from\s+\S+\s+import|(?:type\s+)?\{.*\}(?:\s*from\b|;?$)|\*\s+(?:as|from)\b|(?:const|let|var)\s*[{[])/;
const KEY = /^["']?([\w$@./-]+)["']?\??\s*(?::(?!:)|=(?![=~])|:=|[,;]?$)/;
/** As in `app.get('/users', ...)`, `{ path: '/users', ...`, `case 'users':` and `handlers['users'] =`. */
const UP_TO_FIRST_TEXT =
  /^((?:[^'"`=]|=(?=["'])|"\w+":)*?)(['"`])([^'"`]*)\2(?!:\s*["'])(?=\s*(?:[,:]|\]\s*=|=>)|\s+\w)/;
const METHOD = /^(?:[\w<>[\],.?*&]+\s+)*([\w$]+)\s*\([^]*?\)[^;{=]*\{/;
const KEYWORD = /^(?:if|for|while|switch|catch|with|return|else|try|do|break|continue|pass|end)$/;

export function namesDefinedBy(path: string, lines: readonly string[], isProse: boolean): string[] {
  const trimmed = lines.map((line) => line.trim()).filter(Boolean);
  // In prose, only the label of a link and the first cell of a table's row are keys.
  if (isProse) return /^\[[^\]]+\]:|^\|[^|]*\w[^|]*\|/.exec(trimmed[0] ?? '')?.slice(0, 1) ?? [];
  const code = trimmed.filter((line) => line.startsWith('* as') || !COMMENT.test(line));
  const isDecorator = (line: string) => /^(?:@[\w.]+(?:\(.*\))?|#\[.*\])$/.test(line);
  const first = Math.max(
    0,
    code.findIndex((line) => !isDecorator(line)),
  );
  const routes = code.slice(0, first).flatMap((line) => /^.*?["']\/[^"']*["']/.exec(line.replaceAll('"', "'")) ?? []);
  const text = code.slice(first).join(' ').slice(0, 2000);
  if (/(?:^|\/)(?:go\.mod|(?:[\w.]+-)?requirements[^/]*)$/.test(path))
    return [packageIn(text.replace(/^require /, ''))];
  return [...routes, ...namesIn(text.replace(MODIFIERS, ''), code[first] ?? '')];
}

/** The package that a requirement such as `Flask>=3` names. */
export function packageIn(requirement: string): string {
  return (/^["']?([\w./@-]+(?: [a-z]\S*)?)/i.exec(requirement)?.[1] ?? requirement).toLowerCase().replaceAll('_', '-');
}

/** The module that an import, or an export of another module's names, refers to. */
export function importedFrom(code: string): string | undefined {
  const [, ...found] =
    /^\s*(?:(?:import|export)\b[^;=(]*?['"]([^'"]+)['"];?$|(?:from|import|(?:pub )?(?:use|mod)) ([\w.:]+)|(?:\w+ )?"([\w./-]+)"$)/.exec(
      code,
    ) ?? [];
  return found.find(Boolean);
}

function namesIn(text: string, head: string): string[] {
  if (/^default\b/.test(text)) return ['default', ...namesIn(text.replace(/^default\W*/, ''), '')];
  if (IMPORT.test(text) && !/^\{[^}]*:/.test(text)) return boundBy(text);
  const [, receiver, declared] = DECLARATION.exec(text) ?? [];
  // Go allows any number of `init` functions and of `_`.
  if (declared)
    return /^(?:init|_)$/.test(declared) && /^(?:func|var)\b/.test(text)
      ? []
      : [[receiver, declared].filter(Boolean).join('.')];
  const [, before, , literal] = UP_TO_FIRST_TEXT.exec(text) ?? [];
  const key = KEY.exec(text)?.[1] ?? METHOD.exec(head)?.[1] ?? /^\w[\w<>[\], ]* (\w+)\s*(?:=|;$)/.exec(head)?.[1];
  return [
    key && !KEYWORD.test(key) && !/^return\b/.test(text) && key,
    literal !== undefined && `${before?.replace(/\s/g, '')}'${literal}'`,
    // Two members of an enum, or two fields of a message, with one number.
    /=\s*(\d+)\s*[,;]$/.exec(head)?.[1]?.replace(/^/, '='),
    /<artifactId>[^<]+|^<\w+ (?:name|key|id|Include)="[^"]*"/.exec(text)?.[0],
    // An entry of a YAML list, a numbered case, a match arm, or a rule of a style sheet.
    /^- (?:name|id|path|key): .*|^case [\w.]+:|^[\w:]+ =>|^[.#][^{;(]+(?=\{)/.exec(head)?.[0].trim(),
    /^["'][\w.-]+(?:\[.*\])?\s*[<>=~!]=?\s*\d/.test(text) && packageIn(text),
  ].filter((name) => typeof name === 'string' && name !== '') as string[];
}

/** The local names of an import, or the public ones of a list of exports. */
function boundBy(text: string): string[] {
  const list = text
    .replace(/^from\s+\S+\s+|\s*(?:from\s*['"]|=).*|(['"]).*\1/g, '')
    .replace(/\b(?:import|use|type|static|const|let|var)\s/g, '')
    .replace(/[\w:]+::(?=\{)/g, '');
  return list
    .split(/[,{}()[\];]/)
    .flatMap((part) => /[\w$]+$/.exec(part.trim())?.filter((name) => name !== 'self') ?? []);
}
