import assert from 'node:assert/strict';

export const kind = 'http';
export const serve = ['--start', 'DATA_DIR=$VRALPHY_EXAM_DATA node server.js'];

const file = 'src/app.js';

export const faults = {
  AC2: {
    what: 'A repeated option is accepted as long as two are different.',
    fix: { file, from: 'new Set(options).size < 2', to: 'new Set(options).size < Math.max(2, options.length)' },
  },
  AC5: {
    what: 'With no votes, each percentage is null.',
    fix: { file, from: '/ ballots.length)', to: '/ (ballots.length || 1))' },
  },
  AC7: {
    what: 'A restart reopens closed polls.',
    fix: { file, from: '.map(toPoll)', to: '' },
  },
};

const create = (api, options = ['a', 'b']) => api('POST', '/polls', { question: 'Q', options });
const vote = async (api, voter, option) => (await api('POST', '/polls/1/votes', { voter, option })).status;
const column = async (api, name) => (await api('GET', '/polls/1')).body.results.map((result) => result[name]);

export const probes = {
  async AC1({ api }) {
    const { status, body } = await create(api, ['b', 'a']);
    assert.deepEqual(
      [status, body.closed, await column(api, 'option'), await column(api, 'votes')],
      [201, false, ['b', 'a'], [0, 0]],
    );
    assert.equal((await api('GET', '/polls/2')).status, 404);
  },
  async AC2({ api }) {
    for (const options of [['a'], 'ab', ['a', 'b', 'a']]) assert.equal((await create(api, options)).status, 400);
  },
  async AC3({ api }) {
    await create(api);
    assert.deepEqual(
      [await vote(api, 'x', 'b'), await vote(api, 'x', 'c'), await column(api, 'votes')],
      [200, 400, [0, 1]],
    );
  },
  async AC4({ api }) {
    await create(api);
    for (const [voter, option] of ['xa', 'ya', 'xb', 'xb']) await vote(api, voter, option);
    assert.deepEqual(await column(api, 'votes'), [1, 1]);
  },
  async AC5({ api }) {
    await create(api);
    assert.deepEqual(await column(api, 'percent'), [0, 0]);
    for (const [voter, option] of ['xa', 'ya', 'zb']) await vote(api, voter, option);
    assert.deepEqual(await column(api, 'percent'), [67, 33]);
  },
  async AC6({ api }) {
    await create(api);
    await vote(api, 'x', 'a');
    await api('POST', '/polls/1/close');
    assert.deepEqual([await vote(api, 'x', 'b'), await column(api, 'votes')], [409, [1, 0]]);
  },
  AC7: [
    async ({ api }) => {
      await create(api);
      await api('POST', '/polls/1/close');
    },
    async ({ api }) => assert.equal((await api('GET', '/polls/1')).body.closed, true),
  ],
};
