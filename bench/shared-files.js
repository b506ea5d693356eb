// The backlog, where every task also adds a line to a changelog and to an index file. `shared-files=varied` varies it.
import { LONGEST_CHAIN_MS, runPeers, tasks } from './peers.js';
import { ms, pathWithEngine, repository } from './rig.js';

const [MOST_CALLS, MOST_MS, LEAST_LEAD] = [27, 15_000, 3];

// Called for a conflict, it keeps the lines of both sides and takes half the task's time. ralph-tui wants the resolved
// file printed; the others want it edited.
const ENGINE = String.raw`#!/bin/sh
case "$1" in --version) echo '2.1.358 (Claude Code)'; exit ;; esac
prompt=$(cat; echo "$*")
id=$(echo "$prompt" | sed -n 's/.*job-\([0-9]*\)-takes.*/\1/p' | tail -n 1)
seconds=$(echo "$BENCH_SECONDS" | cut -d ' ' -f "$id")
echo >> "$BENCH_CALLS"
marked=$(grep -l '^<<<<<<<' CHANGELOG.md src/index.js src/jobs.js routes.yml en.json)
case "$prompt" in *'Output ONLY the resolved file'*)
  sleep "$(echo "$seconds" | awk '{ print $1 / 2 }')"
  echo "$prompt" | sed -n '/^## Main Branch/,/^## Instructions/p' | grep -E '^(# |// |- |export )' | awk '!seen[$0]++'
  exit
esac
if [ "$marked" ]; then
  sleep "$(echo "$seconds" | awk '{ print $1 / 2 }')" &
  sed -i -E '/^(<<<<<<<|=======|>>>>>>>)/d' $marked
  echo "export const jobs = [$(grep -o '[0-9]*,' src/jobs.js | sort -nu | tr -d '\n')];" > src/jobs.js
else
  sleep "$seconds" &
  echo done > "out-$id.txt"
  # Unlike >>, this also works on a file whose last line end a tool has removed.
  sed -i "\$a - $id" CHANGELOG.md
  sed -i "\$a export { job$id } from './job-$id.js';" src/index.js
  eval "$BENCH_ALSO"
fi
if [ -n "$VRALPHY_TASK_ID" ]; then sed -i "s/^- \[ \] $VRALPHY_TASK_ID /- [x] $VRALPHY_TASK_ID /" "$VRALPHY_PLAN_FILE"
elif [ -n "$BENCH_COMMITS" ]; then git add -A && git commit -qm work
fi
wait
echo '{"type":"result","subtype":"success","is_error":false,"result":"<promise>COMPLETE</promise>","total_cost_usd":0}'
`;

const CHECK = "! grep -rq '^<<<<<<<' CHANGELOG.md src";
const more = {
  'CHANGELOG.md': '# Changelog\n',
  'src/index.js': '// Exports.\n',
  'src/jobs.js': 'export const jobs = [];\n',
  'routes.yml': 'routes:\n',
  'en.json': '{\n  "title": "Jobs"\n}\n',
};
const env = { PATH: pathWithEngine(ENGINE), BENCH_SECONDS: tasks.map(({ seconds }) => seconds).join(' ') };

const SAME_LINE = 'sed -i "s/];/$id,];/" src/jobs.js';
const VARIANTS = {
  '2 workers': { workers: 2 },
  '8 workers': { workers: 8 },
  '16 workers': { workers: 16 },
  'YAML and JSON too': {
    also: String.raw`printf '  job%s:\n    path: /%s\n' $id $id >> routes.yml; sed -i -z "s/\"\n}/\",\n  \"job$id\": \"Job\"\n}/" en.json`,
  },
  'every fourth task edits one line': { also: `[ $((id % 4)) != 0 ] || ${SAME_LINE}` },
  'every task edits one line': { also: SAME_LINE },
  'a suite of 10 s': { check: `sleep 10; ${CHECK}` },
};

function build({ workers = 4, also = '', check = CHECK } = {}) {
  const repo = repository({ tasks, check, more });
  const run = repo.vralphy(`build --parallel ${workers}`, { env: { ...env, BENCH_ALSO: also }, mayFail: true });
  return { tool: 'vralphy', repo, ms: run.ms };
}

/** The tasks whose file and whose two lines are all on main. */
function wholeTasks({ git }) {
  const [files, changelog, index] = ['main:', 'main:CHANGELOG.md', 'main:src/index.js'].map((name) =>
    git('show', name),
  );
  const has = (text, line) => text.split('\n').filter((one) => one.startsWith(line)).length === 1;
  return tasks.filter(
    ({ id }) =>
      has(files, `out-${id}.`) && has(changelog.replace(/$/gm, '.'), `- ${id}.`) && has(index, `export { job${id} `),
  ).length;
}

function rowFor(what, { repo, ms: time }) {
  const chain = `${(time / LONGEST_CHAIN_MS).toFixed(2)}× its longest chain`;
  const measured = `${wholeTasks(repo)} of ${tasks.length} whole, ${repo.calls()} calls, ${ms(time)}, ${chain}`;
  return { what: `Shared files, ${what}`, measured };
}

export default function* sharedFiles(only) {
  if (only) {
    for (const [name, variant] of Object.entries(VARIANTS))
      if (only === 'varied' || new RegExp(only).test(name)) yield rowFor(name, build(variant));
    return;
  }
  const ours = build();
  const isMet = wholeTasks(ours.repo) === tasks.length && ours.repo.calls() <= MOST_CALLS && ours.ms <= MOST_MS;
  yield { ...rowFor('vralphy', ours), floor: `all, ${MOST_CALLS} calls, ${ms(MOST_MS)}`, isMet };
  const times = [];
  for (const peer of runPeers({ more, env })) {
    times.push(peer.ms);
    yield rowFor(peer.tool, peer);
  }
  if (times.length === 0) return;
  const lead = Math.min(...times) / ours.ms;
  const what = 'Shared files, the faster of those against vralphy';
  yield { what, measured: `${lead.toFixed(2)}×`, floor: `at least ${LEAST_LEAD}×`, isMet: lead >= LEAST_LEAD };
}
