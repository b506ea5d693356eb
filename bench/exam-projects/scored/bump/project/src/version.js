const PARTS = ['major', 'minor', 'patch'];
const VERSION = /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)$/;

const numbers = (version) => version.split('.').map(Number);

export const isRequest = (text) => PARTS.includes(text) || VERSION.test(text);

export function nextVersion(current, request) {
  const raised = PARTS.indexOf(request);
  if (raised < 0) return request;
  return numbers(current)
    .map((part, at) => (at < raised ? part : at === raised ? part + 1 : 0))
    .join('.');
}

export function isHigher(version, than) {
  const difference = numbers(version).map((part, at) => part - numbers(than)[at]);
  return difference.find((each) => each !== 0) > 0;
}
