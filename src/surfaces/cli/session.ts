import type { Session, View } from '../../config/session.ts';
import { terminalDialogue } from '../terminal/dialogue.ts';
import { say } from '../terminal/say.ts';
import { here, type Invoked } from './define.ts';

export function sessionOf({ flags, trapSignals }: Invoked, view: View = { say, show() {} }): Session {
  const signal = trapSignals();
  return { ...here(), flags, signal, view, dialogue: terminalDialogue(signal) };
}
