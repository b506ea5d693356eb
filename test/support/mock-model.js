import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * A scripted model service on loopback. A script is a list of conversations:
 *
 *   { match?: 'part of the prompt' | RegExp, times?: number, steps: Step[] | (prompt) => Step[] }
 *
 * Each new session, of a main agent or a subagent, takes the first conversation that matches and has not been used
 * `times` times. Each request gets the next step, and "done" once they run out. A step is one of:
 *
 *   { write: path, text }   { shell: command }   { subagent: prompt }   { say: text }, which ends the turn
 *   { httpError: status, error?: { type, code, message }, headers?, times? }, on every retry unless `times` is given
 *   { hang: true }          (request) => Step
 *
 * `requests` holds `{ prompt, model, effort, isSubagent, tools, toolResults, body }` for each request of an agent.
 */
export async function startMockModel(protocol, script, cwd) {
  const conversations = script.map((conversation) => ({ times: Infinity, ...conversation }));
  const sessions = new Map();
  const requests = [];

  function openSession(prompt) {
    const fits = ({ match = '' }) => (typeof match === 'string' ? prompt.includes(match) : match.test(prompt));
    const conversation = conversations.find((each) => each.times > 0 && fits(each)) ?? { steps: [] };
    conversation.times -= 1;
    const { steps } = conversation;
    return [...(typeof steps === 'function' ? steps(prompt) : steps)];
  }

  function nextReply(session, request) {
    if (!sessions.has(session)) sessions.set(session, openSession(request.prompt));
    const queue = sessions.get(session);
    const next = queue.shift() ?? { say: 'done' };
    const step = typeof next === 'function' ? next(request) : next;
    const { times = Infinity } = step;
    if (step.httpError && times > 1) queue.unshift({ ...step, times: times - 1 });
    if (step.httpError || step.hang || step.call || 'say' in step) return step;
    // Some engines need two tool calls for one step.
    const [first, ...rest] = protocol
      .toolCalls(step, request, worktreeIn(request.body) ?? cwd)
      .map((call) => ({ call }));
    queue.unshift(...rest);
    return first;
  }

  async function answer(incoming, response) {
    const raw = await text(incoming).catch(() => '');
    if (!raw || !new URL(incoming.url, 'http://mock').pathname.endsWith(protocol.path)) {
      return sendJson(response, 404, protocol.errorBody({ message: 'not mocked' }));
    }
    const body = JSON.parse(raw);
    const { session, ...request } = { ...protocol.read(body, incoming.headers), model: body.model, body };
    // Requests for a title or a summary are no part of the script.
    if (request.tools.length === 0 || protocol.isAside?.(request)) {
      return protocol.stream(eventStream(response), { say: 'Title' }, body.model);
    }
    requests.push(request);
    const reply = nextReply(`${session} ${request.prompt}`, request);
    if (reply.httpError) {
      const error = { type: 'api_error', message: `mock ${reply.httpError}`, ...reply.error };
      return sendJson(response, reply.httpError, protocol.errorBody(error), reply.headers);
    }
    if (!reply.hang) protocol.stream(eventStream(response), reply, body.model);
  }

  // A script that throws fails the engine's call, which would otherwise wait for ever.
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch(({ stack }) => sendJson(response, 400, protocol.errorBody({ message: stack })));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

/** Each engine tells its model which folder it works in. In a build, that is a worker's worktree. */
function worktreeIn(body) {
  return /(\/[\w.-]+)+\/vralphy\/worktrees\/[\w.-]+\/worker-\d+/.exec(JSON.stringify(body))?.[0];
}

function sendJson(response, status, value, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}

function eventStream(response) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return {
    send: (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`),
    end: () => response.end(),
  };
}
