// The one file of a start that Node compiles. Bytecode cannot import an ES module, so that is done from here.
import { load } from './precompiled.js';

load(`${__dirname}/front-door.cjs`, (path) => import(path));
