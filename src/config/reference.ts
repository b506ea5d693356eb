import * as z from 'zod/mini';
import { flagOf, scalarFields, variableOf } from './overrides.ts';
import { fields, fileSchema } from './schema.ts';

/** The JSON Schema of the config file, for editors. */
export function jsonSchema(): Record<string, unknown> {
  const schema = z.toJSONSchema(fileSchema, {
    io: 'input',
    target: 'draft-7',
    override: ({ path, jsonSchema: part }) => {
      const field = path.length === 2 ? fields.find(({ key }) => key === path[1]) : undefined;
      if (field) Object.assign(part, { description: field.meaning, default: field.default });
    },
  });
  return { title: 'vralphy config', ...schema };
}

const code = (value: unknown) => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

/** Every setting as a Markdown table. */
export function referenceTable(): string {
  const rows = fields.map((field) => {
    const choices = z.toJSONSchema(field.schema, { io: 'input' }).enum;
    return [
      code(field.key),
      ...(scalarFields.includes(field) ? [code(flagOf(field.key)), code(variableOf(field.key))] : ['', '']),
      field.default === undefined ? '' : code(field.default),
      choices ? `${field.meaning} One of ${choices.map(code).join(', ')}.` : field.meaning,
    ];
  });
  const header = ['Key', 'Flag', 'Variable', 'Default', 'Meaning'];
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
