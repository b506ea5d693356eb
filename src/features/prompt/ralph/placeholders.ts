// Handlebars is not used here, since it would turn `${{ github.sha }}` into `$`, and refuse JSX.

type Family = 'commands' | 'args' | 'ralph';

const PLACEHOLDER = /\{\{\s*(commands|args|ralph)\.([\w-]+)\s*\}\}/g;
/** Code comes first, so that a comment that is shown as an example stays. */
const CODE_OR_COMMENT = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|$(?![^]))|`[^`\n]+`|(<!--[^]*?(?:-->|$(?![^])))/gm;

/** Works in one pass, so placeholders inside a value stay. A family that is not given is left as it is. */
export function fillPlaceholders(text: string, values: Partial<Record<Family, ReadonlyMap<string, string>>>): string {
  return text.replace(PLACEHOLDER, (whole, family: Family, name: string) =>
    values[family] ? (values[family].get(name) ?? '') : whole,
  );
}

export function namesIn(text: string, family: Family): string[] {
  return [...new Set([...text.matchAll(PLACEHOLDER)].flatMap(([, own, name = '']) => (own === family ? name : [])))];
}

/** Removes the spaces inside placeholders. */
export function compacted(text: string): string {
  return text.replace(PLACEHOLDER, '{{$1.$2}}');
}

export function withoutComments(text: string): string {
  return text.replace(CODE_OR_COMMENT, (whole, _fence, comment?: string) => (comment?.endsWith('-->') ? '' : whole));
}
