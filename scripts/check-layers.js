// Checks what oxlint cannot: the order of the layers, circles between folders, and git commands outside git/.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A layer may import only those before it. docs/DESIGN.md says what each is for. */
const LAYERS = 'kernel formats system plan git engines checks config journal workspace landing run features surfaces';
const RELATIVE_IMPORT = /(?:from |import\(?\s?)'(\.[^']+\.tsx?)'/g;
const GIT_COMMAND = /git\)?[?\s]*\.(run|query|attempt|paths|runOnPaths|command)\(/i;

const source = process.argv[2] ?? fileURLToPath(new URL('../src', import.meta.url));
const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, text: readFileSync(posix.join(source, path), 'utf8') }));
const imports = files.flatMap(({ path, text }) =>
  [...text.matchAll(RELATIVE_IMPORT)].map(([, to]) => ({ from: path, to: posix.join(posix.dirname(path), to) })),
);

/** The two sibling folders that an import crosses between, or `null` where one side is a file of their parent. */
function crossing({ from, to }) {
  const [here, there] = [from, to].map((file) => file.split('/').slice(0, -1));
  const depth = here.findIndex((name, at) => name !== there[at]);
  return depth < 0 || depth >= there.length ? null : [here, there].map((path) => path.slice(0, depth + 1).join('/'));
}

const layers = LAYERS.split(' ');
const problems = files
  .filter(({ path, text }) => !path.startsWith('git/') && GIT_COMMAND.test(text))
  .map(({ path }) => `${path} runs a git command. Give that command a function in git/.`);

/** For each folder, the sibling folders that it imports, each with one import as an example. */
const graph = new Map();
for (const one of imports) {
  const [here, there] = crossing(one) ?? [];
  if (!here) continue;
  const example = `${one.from} imports ${one.to}`;
  if (here.includes('/')) graph.set(here, (graph.get(here) ?? new Map()).set(there, example));
  else if (![here, there].every((name) => layers.includes(name)))
    problems.push(`${example}, but one of those folders is not a layer. Add it to LAYERS in this script.`);
  else if (layers.indexOf(here) < layers.indexOf(there)) problems.push(`${example}, which is in a later layer.`);
}

const visited = new Set();
function findCircles(folder, path) {
  if (path.includes(folder)) {
    const circle = [...path.slice(path.indexOf(folder)), folder];
    const steps = circle.slice(1).map((next, at) => graph.get(circle[at]).get(next));
    problems.push(`Folders import each other in a circle:\n  ${steps.join('\n  ')}`);
  } else if (!visited.has(folder)) {
    visited.add(folder);
    for (const next of graph.get(folder)?.keys() ?? []) findCircles(next, [...path, folder]);
  }
}
for (const folder of graph.keys()) findCircles(folder, []);

for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
