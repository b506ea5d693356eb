import type { ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Session } from '../../config/session.ts';

export interface Tool {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  input: z.ZodType;
  /** Text goes to the client as it is, and anything else as JSON. */
  use(session: Session, input: never): unknown;
}

export function tool<Shape extends z.ZodRawShape>(
  about: Pick<Tool, 'name' | 'description' | 'annotations'>,
  shape: Shape,
  use: (session: Session, input: z.output<z.ZodObject<Shape>>) => unknown,
): Tool {
  // Unknown keys are refused, since a misspelt limit would otherwise start a run with no limit.
  return { ...about, input: z.strictObject(shape), use };
}

export const NAME = z.string().min(1).max(300);
export const RUN = NAME.optional().describe('A run id, or its start or end. By default the live run, else the newest.');
