import { use } from './page.mjs';

export default async ({ page, expect, assert }) => {
  const ui = use(page, expect);
  for (const [width, height] of [[1280, 720], [390, 844], [320, 568]]) {
    await page.setViewportSize({ width, height });
    for (const bill of ['', '80', '12345.60']) {
      await ui.fill('Bill', bill);
      await ui.reads('Each pays', /\$\d/);
      await expect(ui.field('Each pays')).toBeVisible();
      // The style of each element that draws digits.
      const fonts = await ui.field('Each pays').evaluate((figure) =>
        [figure, ...figure.querySelectorAll('*')]
          .filter((element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\d/.test(node.data)))
          .map((element) => getComputedStyle(element))
          .map((style) => ({ size: parseFloat(style.fontSize), weight: Number(style.fontWeight) })),
      );
      assert.ok(
        fonts.length > 0 && fonts.every(({ size, weight }) => size >= 32 && weight >= 700),
        `Set Bill to "${bill}" in a window ${width}px wide. Expected Each pays to be at least 32px and bold (weight 700 or more), got ${JSON.stringify(fonts)}.`,
      );
    }
  }
};
