import { bump, scenario } from './lib.mjs';

// <V> marks the package's own version: the only bytes that may change.
function keeps(template) {
  for (const [arg, to] of [['minor', '1.5.0'], ['2.10.0', '2.10.0']]) {
    const run = bump([arg], { 'package.json': template.replace('<V>', '1.4.2') });
    run.check('package.json afterwards', run.after['package.json'], template.replace('<V>', to));
  }
}

scenario({
  layout() {
    keeps('{\n\t"name": "demo",\n\t"version": "<V>"\n}\n');
    keeps('{\r\n    "name": "demo",\r\n    "version": "<V>"\r\n}\r\n');
    keeps('{"name":"demo","version":"<V>"}');
    keeps('{\n  "name": "demo",\n\n  "version" :  "<V>" ,\n  "files": ["a", "b"]\n}\n\n');
  },
  values() {
    keeps('{\n  "author": "Zoë 日本 Ren\\u00e9",\n  "version": "<V>",\n  "homepage": "https:\\/\\/example.com"\n}\n');
    keeps('{\n  "version": "<V>",\n  "config": { "ratio": 1.0, "max": 1e3, "2": "b", "1": "$& $1" }\n}\n');
    keeps('{\n  "description": "Since 1.4.2",\n  "dependencies": { "a": "1.4.2" },\n  "version": "<V>",\n  "x": "1.4.2"\n}\n');
  },
  nested() {
    keeps('{\n  "version": "<V>",\n  "config": { "version": "1.4.2" }\n}\n');
    keeps('{\n  "scripts": { "version": "npm run build" },\n  "version": "<V>"\n}\n');
    keeps('{\n  "config": {\n    "version": "1.4.2"\n  },\n  "version": "<V>"\n}\n');
    keeps('{\n  "description": "Prints {\\"version\\": \\"1.4.2\\"",\n  "keywords": ["version"],\n  "version": "<V>"\n}\n');
  },
});
