import { independentTasks, repository } from './rig.js';

const skill = (index) => [
  `.claude/skills/s${index}.md`,
  `---\nname: s${index}\ndescription: How to do thing ${index} well\n---\nBody\n`,
];

export default function* brief() {
  const bytes = (options) =>
    Buffer.byteLength(repository(options).vralphy('build --dry-run').stdout.split('brief on stdin:\n')[1]);
  const [small, large] = [10, 10_000].map((count) => bytes({ tasks: independentTasks(count) }));
  const skilled = bytes({
    tasks: independentTasks(10),
    more: Object.fromEntries(Array.from({ length: 500 }, (_, index) => skill(index))),
  });
  yield { what: 'Build brief for 10 tasks, and for 10,000', measured: `${small} B, ${large} B` };
  yield { what: 'Build brief with 500 skills', measured: `${skilled} B` };
}
