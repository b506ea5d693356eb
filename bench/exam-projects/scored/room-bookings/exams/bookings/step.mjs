import { readFileSync } from 'node:fs';
import { log, logFile } from './lib.mjs';

const [file, step] = process.argv.slice(2);
log('(server started)');
try {
  await (await import(`./${file}.mjs`))[step]();
  log('(server stopped)');
} catch (error) {
  console.log(`${file} ${step}: ${error.message}\n\nWhat was done:\n${readFileSync(logFile, 'utf8')}`);
  process.exitCode = 1;
}
