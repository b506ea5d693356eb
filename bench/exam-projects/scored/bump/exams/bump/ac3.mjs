import { bump, folder } from './lib.mjs';

// In each package.json, <V> stands for the only bytes that may change.
const groups = {
  layout: [
    '{\n  "name": "demo",\n  "version": "<V>"\n}\n',
    '{\n    "name": "demo",\n    "version": "<V>"\n}\n',
    '{\n\t"version": "<V>",\n\t"name": "demo"\n}\n',
    '{\r\n  "name": "demo",\r\n  "version": "<V>"\r\n}\r\n',
    '{\n  "name": "demo",\n  "version": "<V>"\n}',
    '{"name":"demo","version":"<V>"}',
    '\n{\n  "files": ["a", "b"],  \n\n  "version"\t :\n  "<V>" ,"x": { }\n}\n\n',
  ],
  values: [
    '{\n  "author": "Zoë 日本 \\u00e9 \\/ $& $1",\n  "version": "<V>"\n}\n',
    '{\n  "version": "<V>",\n  "n": 1.0,\n  "m": 1e3,\n  "2": "b",\n  "1": "a"\n}\n',
  ],
  lookalikes: [
    '{\n  "description": "1.4.2",\n  "version": "<V>",\n  "dependencies": {\n    "a": "1.4.2"\n  }\n}\n',
    '{\n  "description": "say \\"version\\": \\"1.4.2\\" {",\n  "version": "<V>"\n}\n',
    '{\n  "version": "<V>",\n  "config": {\n    "version": "1.4.2"\n  }\n}\n',
    '{\n  "scripts": {\n    "version": "echo hi"\n  },\n  "version": "<V>"\n}\n',
    '{\n  "config": {\n    "version": "1.4.2"\n  },\n  "version": "<V>"\n}\n',
  ],
};

for (const text of groups[process.argv[2]]) {
  for (const [arg, to] of [['minor', '1.5.0'], ['2.10.0', '2.10.0']]) {
    const run = bump(folder({ 'package.json': text.replace('<V>', '1.4.2') }), [arg]).exits(0);
    run.check('package.json', text.replace('<V>', to), run.after['package.json']);
  }
}
