// Finds secrets by their format alone: secretlint's recommended rules, and three patterns for what those miss.
//
// The rules are called directly. secretlint's own runner is asynchronous, which redaction cannot be, and it obeys
// comments and config files, which an agent could write.

import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { isDistinctive, isWords } from './secrets.ts';

export interface FoundKey {
  /** Always on one line. A private key is found once for each of its lines. */
  value: string;
  /** As a message names it, such as `a private key`. */
  kind: string;
}

/** The first obeys `secretlint-disable` comments. The patterns below do the work of the others. */
const UNUSED_RULES = /-rule-(filter-comments|privatekey|gcp|basicauth|database-connection-string)$/;
/** Some rules also match short names in code, such as `SG.v3.send`. */
const SHORTEST_TOKEN = 20;

/** Unlike secretlint's rule, this finds elliptic-curve keys, a key in quoted pieces, and output that shows only its start. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,160}?[A-Za-z\d+/]{40}(?:[A-Za-z\d+/=\s\\"'`,>#|]){0,12000}/g;
const KEY_MATERIAL = /(?<!\\)[A-Za-z\d+/]{40,}=*/g;
/** Unlike secretlint's rules, this takes any scheme, and gives the password and the host apart. */
const URL_WITH_PASSWORD = /:\/\/[^\s:/@"'`]{0,100}:([^\s/@"'`]{8,200})@([\w.-]+)/g;
/** This machine, a container's name, or a domain that is reserved for examples and tests. */
const NO_REAL_HOST =
  /^([^.]+|127\.[\d.]+|0\.0\.0\.0|host\.docker\.internal)$|\.(localhost|test|example|invalid)$|(^|\.)example\.(com|org|net)$/;
/** The format that most providers of models share. secretlint knows only some of their keys. */
const MODEL_KEY = /\bsk-(?=[\w-]{0,60}\d)[\w-]{32,300}/g;

const PLACEHOLDER =
  /x{8}|0{12}|\*{4}|\.{3}|example|placeholder|redacted|your[_-]?(key|token|secret|api|pass)|\$[{(]|\{\w*[{}]|^\$[A-Z_]+$|<.+>|%\(?\w+\)?[%s]$/i;

let reported: FoundKey[] = [];

const scanners = rules
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map((rule) => {
    const kind = `a key (${rule.meta.id.replace(/.*-rule-/, '')})`;
    // A rule's range is not always that of the value, but the data of its message has the value itself.
    const report = ({ message }: { message: { id: string; data: Record<string, string> } }) => {
      const value = message.data.KEY ?? message.data.TOKEN ?? message.data.ID ?? message.data.URL ?? '';
      if (value.length >= SHORTEST_TOKEN && message.id !== 'AWSAccountID') reported.push({ value: value.trim(), kind });
    };
    const context = { createTranslator: () => (id: string, data: object) => ({ id, data }), report };
    const options = { allows: [], enableIDScanRule: true };
    return rule.create(context as unknown as SecretLintRuleContext, options);
  });

/** Some rules apply only to files of a certain name, such as `.npmrc`. */
export function findKeys(text: string, filePath = 'text'): FoundKey[] {
  if (text.length < SHORTEST_TOKEN) return [];
  reported = [];
  for (const scanner of scanners) void scanner.file?.({ content: text, filePath } as SecretLintSourceCode);
  const tokens = [...reported, ...(text.match(MODEL_KEY) ?? []).map((value) => ({ value, kind: 'an API key' }))];
  const passwords = [...text.matchAll(URL_WITH_PASSWORD)].flatMap(([, value = '', host = '']) =>
    isDistinctive(value) && !NO_REAL_HOST.test(host) ? { value, kind: 'a password in a URL' } : [],
  );
  const keyLines = (text.match(PRIVATE_KEY) ?? []).flatMap((key) => key.match(KEY_MATERIAL) ?? []);
  return [
    ...[...tokens, ...passwords].filter(({ value }) => !PLACEHOLDER.test(value) && !isWords(value)),
    ...keyLines.filter((line) => !/x{8}/i.test(line)).map((value) => ({ value, kind: 'a private key' })),
  ];
}

export function redactKeys(text: string): string {
  const values = new Set(findKeys(text).map(({ value }) => value));
  // Longest first, since one value may hold another.
  return [...values]
    .sort((a, b) => b.length - a.length)
    .reduce((rest, value) => rest.replaceAll(value, '[redacted]'), text);
}
