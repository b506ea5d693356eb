import { open } from './page.mjs';

export default async ({ page, expect, assert }) => {
  const app = open(page, expect);
  for (const [width, height] of [[1280, 800], [667, 375], [390, 844], [320, 568]]) {
    await page.setViewportSize({ width, height });
    for (const [bill, text] of [['', '$0.00'], ['80', '$92.00']]) {
      await app.bill(bill);
      await app.reads('Each pays', text);
      await expect(app.field('Each pays')).toBeVisible();
      const { size, weight } = await app.field('Each pays').evaluate((figure) => {
        const { fontSize, fontWeight } = getComputedStyle(figure);
        return { size: parseFloat(fontSize), weight: Number(fontWeight) };
      });
      assert.ok(
        size >= 32 && weight >= 700,
        `Showed Each pays as ${text} in a ${width}x${height} window. ` +
          `Expected bold (700 or more) and at least 32px; came weight ${weight} and ${size}px.`,
      );
    }
  }
};
