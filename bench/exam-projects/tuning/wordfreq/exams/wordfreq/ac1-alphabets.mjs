import { inOrder, onText, reads } from './lib.mjs';

inOrder(onText('ÉTÉ Été été ÜBER Über'), ['3 été', '2 über']);
if (reads('мир')) inOrder(onText('ДОМ МИР Мир мир'), ['3 мир', '1 дом']);
if (reads('λόγος')) inOrder(onText('ΛΌΓΟΣ Λόγος λόγος'), ['3 λόγος']);
