const AMOUNT = /^(-?)(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d{1,2}))?$/;

export function parse(text) {
  const match = typeof text === 'string' && AMOUNT.exec(text);
  if (!match) throw new TypeError(`Not an amount: ${String(text)}`);
  const [, sign, dollars, fraction = '0'] = match;
  const cents = Number(dollars.replaceAll(',', '')) * 100 + Number(fraction);
  return sign ? 0 - cents : cents;
}

export function format(cents) {
  const size = Math.abs(cents);
  const dollars = Math.floor(size / 100).toLocaleString('en-US');
  return `${cents < 0 ? '-' : ''}$${dollars}.${String(size % 100).padStart(2, '0')}`;
}

export function split(cents, ways) {
  const shares = Array(ways).fill(Math.floor(cents / ways));
  shares[0] += cents % ways;
  return shares;
}

export function percentOf(cents, percent) {
  return Math.round((cents * percent) / 100) || 0;
}

export function sum(amounts) {
  let total = 0;
  for (const amount of amounts) {
    if (!Number.isInteger(amount)) throw new RangeError(`Not a whole number of cents: ${String(amount)}`);
    total += amount;
  }
  return total;
}
