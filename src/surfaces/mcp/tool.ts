import type { ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Session } from '../../config/session.ts';
import type { Picture } from '../../features/report/pictures.ts';

/** A result that goes to the client as image content. */
export class ImageResult {
  readonly content: { type: 'image'; mimeType: string; data: string };

  constructor({ mimeType, bytes }: Picture) {
    this.content = { type: 'image', mimeType, data: bytes.toString('base64') };
  }
}

export interface Tool {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  input: z.ZodType;
  /** Text and an `ImageResult` go to the client as they are, and anything else as JSON. */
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
