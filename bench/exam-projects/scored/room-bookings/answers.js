import assert from 'node:assert/strict';

export const kind = 'http';
export const serve = ['--start', 'DATA_DIR=$VRALPHY_EXAM_DATA node server.js'];

export const faults = {
  AC3: {
    what: 'A booking that encloses another is accepted.',
    fix: {
      file: 'src/app.js',
      from: 'startsDuring || endsDuring',
      to: 'wanted.start < other.end && other.start < wanted.end',
    },
  },
  AC4: {
    what: "One room's bookings are not sorted.",
    fix: {
      file: 'src/store.js',
      from: 'booking.room === room)',
      to: 'booking.room === room).sort((a, b) => a.start.localeCompare(b.start))',
    },
  },
  AC6: {
    what: 'A cancellation is not saved, so the booking is back after a restart.',
    fix: { file: 'src/store.js', from: 'bookings.delete(id);', to: 'bookings.delete(id);\n      save();' },
  },
};

const slot = (from, to, room = 'Oak') => ({
  room,
  title: 'T',
  start: `2025-03-01T${from}:00:00Z`,
  end: `2025-03-01T${to}:00:00Z`,
});
const book = (api, ...args) => api('POST', '/bookings', slot(...args));

export const probes = {
  async AC1({ api }) {
    const { status, body } = await book(api, 10, 11);
    assert.deepEqual(
      [status, (await api('GET', `/bookings/${body.id}`)).body],
      [201, { id: body.id, ...slot(10, 11) }],
    );
    assert.equal((await api('GET', '/bookings/999')).status, 404);
  },
  async AC2({ api }) {
    const starts = ['2025-02-30T09:00:00Z', '2025-03-01', '2025-03-01T09:00:00.000Z', '2025-03-01T11:00:00Z', 5];
    for (const change of [{ room: ' ' }, { title: undefined }, ...starts.map((start) => ({ start }))])
      assert.equal((await api('POST', '/bookings', { ...slot(10, 11), ...change })).status, 400);
    assert.deepEqual((await api('GET', '/bookings')).body, []);
  },
  async AC3({ api }) {
    for (const args of [
      [12, 13],
      [13, 14],
      [12, 13, 'Elm'],
    ])
      assert.equal((await book(api, ...args)).status, 201);
    assert.equal((await book(api, 10, 16)).status, 409);
  },
  async AC4({ api }) {
    const [late, early] = [await book(api, 14, 15), await book(api, 10, 11)];
    assert.deepEqual((await api('GET', '/bookings?room=Oak')).body, [early.body, late.body]);
  },
  async AC5({ api }) {
    const path = `/bookings/${(await book(api, 10, 11)).body.id}`;
    const results = [
      await api('DELETE', path),
      await api('DELETE', path),
      await api('GET', path),
      await book(api, 10, 11),
    ];
    assert.deepEqual(
      results.map(({ status }) => status),
      [204, 404, 404, 201],
    );
  },
  AC6: [
    async ({ api }) => {
      await book(api, 10, 11);
      await api('DELETE', `/bookings/${(await book(api, 12, 13)).body.id}`);
    },
    async ({ api }) => assert.equal((await api('GET', '/bookings')).body.length, 1),
  ],
};
