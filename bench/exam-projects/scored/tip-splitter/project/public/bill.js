export function parseBill(text) {
  const trimmed = text.trim();
  if (trimmed === '') return 0;
  if (!/^(\d+\.?\d{0,2}|\.\d{1,2})$/.test(trimmed)) return null;
  return Math.round(Number(trimmed) * 100);
}

export function splitBill(billCents, tipPercent, people) {
  const tip = Math.round((billCents * tipPercent) / 100);
  const total = billCents + tip;
  return { tip, total, each: Math.round(total / people) };
}

export function dollars(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}
