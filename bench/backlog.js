import { LONGEST_CHAIN_MS, runPeers, tasks } from './peers.js';
import { ratioRow, repository } from './rig.js';

export default function* backlog() {
  const rowFor = ({ tool, repo, ms }, limit) =>
    ratioRow(`The backlog, ${tool} (${repo.calls()} calls), against its longest chain`, ms, LONGEST_CHAIN_MS, limit);
  const repo = repository({ tasks });
  yield rowFor({ tool: 'vralphy', repo, ...repo.vralphy('build --parallel 4') }, 1.1);
  for (const peer of runPeers()) yield rowFor(peer);
}
