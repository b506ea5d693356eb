// Reads the arguments of macOS's `sandbox-exec`. It knows only the forms that other tools ship too, and throws on the rest.

const RULE =
  /^\((allow|deny) (default|[a-z-]+\*?)(?: \((subpath|literal) (?:"([^"]+)"|\(param "(\w+)"\))\))?( \(with no-sandbox\))?\)$/;

/** Gives a function that says whether an operation on a path is allowed. */
export function permissionsOf(args) {
  const at = args.indexOf('-p');
  const parameters = Object.fromEntries(args.slice(0, at).map((arg) => arg.split(/=(.*)/s)));
  const [version, ...forms] = args[at + 1].split(/\s(?=\((?:allow|deny) )/);
  if (version !== '(version 1)') throw new Error(`A profile cannot start with ${version}`);
  const rules = forms.map((form) => {
    const [, verb, operation, filter, text, parameter, isUnconfined] = RULE.exec(form) ?? [];
    const path = text ?? parameters[parameter];
    if (!verb || (filter && !path)) throw new Error(`Cannot read ${form}`);
    return { operation, filter, path, result: verb === 'allow' && (isUnconfined ? 'no-sandbox' : true) };
  });
  const covers = ({ filter, path }, target) =>
    !filter || target === path || (filter === 'subpath' && target.startsWith(path.replace(/\/?$/, '/')));
  // A rule for the very operation outranks one for its family, and that outranks the default.
  return (operation, target) =>
    [operation, operation.replace(/-\w+$/, '*'), 'default']
      .map((name) => rules.findLast((rule) => rule.operation === name && covers(rule, target)))
      .find(Boolean).result;
}
