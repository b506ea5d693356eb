import { CLI, independentTasks, repository } from './rig.js';

const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log("peak",process.resourceUsage().maxRSS))';
const EVENT =
  '{"type":"assistant","message":{"content":[{"type":"text","text":"Still working on the task in hand."}]}}';

const FLOODS = {
  '200 MB of engine events': { engine: `yes '${EVENT}' | head -c 200000000; echo` },
  'One 20 MB line from the engine': { engine: "head -c 20000000 /dev/zero | tr '\\0' x; echo" },
  '200 MB of check output': {
    check: 'test -z "$VRALPHY_TASK_ID" || yes "ok - a test that passes" | head -c 200000000',
  },
};

export default function* memory() {
  for (const [what, { engine = '', check }] of Object.entries(FLOODS)) {
    const repo = repository({
      tasks: independentTasks(1),
      check,
      more: { '../bin/claude': `#!/bin/sh\n${engine}\nPATH=\${PATH#*:} exec claude\n` },
    });
    const path = `${repo.root}/../bin:${repo.time('sh', ['-c', 'echo $PATH']).stdout.trim()}`;
    const { stdout } = repo.time(process.execPath, ['--import', REPORT_PEAK, CLI, 'build'], { env: { PATH: path } });
    const mib = Number(/peak (\d+)/.exec(stdout)[1]) / 1024;
    yield { what: `${what}: peak memory`, measured: `${mib.toFixed(0)} MiB` };
  }
}
