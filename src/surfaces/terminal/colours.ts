import picocolors from 'picocolors';

export type Colours = ReturnType<typeof picocolors.createColors>;

/** Colour only on a terminal that has it, and never with NO_COLOR. */
export function coloursFor(stream: NodeJS.WriteStream): Colours {
  return picocolors.createColors(Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
}
