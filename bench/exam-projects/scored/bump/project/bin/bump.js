#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { releaseNotes, writeVersion } from '../src/files.js';
import { isHigher, isRequest, nextVersion } from '../src/version.js';

const USAGE = 'Usage: bump <major|minor|patch|X.Y.Z> [--dir FOLDER] [--date YYYY-MM-DD] [--dry-run]';

function fail(code, message) {
  console.error(message);
  process.exit(code);
}

function readArguments() {
  const options = { dir: { type: 'string' }, date: { type: 'string' }, 'dry-run': { type: 'boolean' } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch {
    return fail(2, USAGE);
  }
}

const { values, positionals } = readArguments();
const { dir = '.', date = new Date().toISOString().slice(0, 10) } = values;
if (positionals.length !== 1 || !isRequest(positionals[0])) fail(2, USAGE);

const manifest = join(dir, 'package.json');
if (!existsSync(manifest)) fail(2, `There is no ${manifest}`);
const current = JSON.parse(readFileSync(manifest, 'utf8')).version;
const version = nextVersion(current, positionals[0]);
if (!isHigher(version, current)) fail(1, `${version} is not higher than ${current}`);

if (!values['dry-run']) writeVersion(manifest, version);
releaseNotes(join(dir, 'CHANGELOG.md'), version, date);
console.log(version);
