import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HttpError, jsonServer } from './http.js';

const isText = (value) => typeof value === 'string' && value.trim() !== '';
const toPoll = ({ id, question, options, ballots = [] }) => ({ id, question, options, ballots, closed: false });

function view({ id, question, closed, options, ballots }) {
  const results = options.map((option) => {
    const votes = ballots.filter((ballot) => ballot.option === option).length;
    return { option, votes, percent: Math.round((votes * 100) / ballots.length) };
  });
  return { id, question, closed, results };
}

export function createApp(dataDir) {
  mkdirSync(dataDir, { recursive: true });
  const file = join(dataDir, 'polls.json');
  const polls = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).map(toPoll) : [];

  function saved(status, poll) {
    writeFileSync(file, JSON.stringify(polls));
    return [status, view(poll)];
  }

  function find(id) {
    const poll = polls.find((each) => String(each.id) === id);
    if (!poll) throw new HttpError(404, 'no such poll');
    return poll;
  }

  function create({ body: { question, options } }) {
    if (!isText(question) || !Array.isArray(options) || !options.every(isText)) throw new HttpError(400, 'bad poll');
    if (new Set(options).size < 2) throw new HttpError(400, 'give at least two different options');
    polls.push(toPoll({ id: polls.length + 1, question, options }));
    return saved(201, polls.at(-1));
  }

  function vote({ params: [id], body: { voter, option } }) {
    const poll = find(id);
    if (poll.closed) throw new HttpError(409, 'the poll is closed');
    if (!isText(voter) || !poll.options.includes(option)) throw new HttpError(400, 'bad vote');
    poll.ballots = [...poll.ballots.filter((ballot) => ballot.voter !== voter), { voter, option }];
    return saved(200, poll);
  }

  return jsonServer([
    ['POST', /^\/polls$/, create],
    ['GET', /^\/polls\/([^/]+)$/, ({ params: [id] }) => [200, view(find(id))]],
    ['POST', /^\/polls\/([^/]+)\/votes$/, vote],
    ['POST', /^\/polls\/([^/]+)\/close$/, ({ params: [id] }) => saved(200, Object.assign(find(id), { closed: true }))],
  ]);
}
