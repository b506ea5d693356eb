import { independentTasks, repository, row } from './rig.js';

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
  yield row('Build brief for 10,000 tasks, against that for 10', `${large} B / ${small} B`, large / small, 1);
  yield row('Build brief with 500 skills, against 6 KB', `${skilled} B / 6000 B`, skilled / 6000, 1);
}
