// How a screen looks and how accessible it is.
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const SIZES = { wide: { width: 1280, height: 800 }, narrow: { width: 360, height: 740 } };

/** Runs `visit(name)` at each size in light and dark, then puts the page back. */
async function inEveryLook(page, visit) {
  const size = page.viewportSize();
  for (const [width, viewport] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await visit(`${width}-${colorScheme}`);
    }
  }
  await page.setViewportSize(size);
  await page.emulateMedia({ colorScheme: null, reducedMotion: null });
}

/** No WCAG 2.2 AA violation and no sideways scroll, wide and at 360 px, light and dark. */
export function expectAccessible(page) {
  return inEveryLook(page, async (look) => {
    const { violations } = await new AxeBuilder({ page }).withTags(WCAG_22_AA).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    expect(found, look).toEqual([]);
    const overflow = await page.locator("html").evaluate((root) => root.scrollWidth - root.clientWidth);
    expect(overflow, `sideways scroll, ${look}`).toBe(0);
  });
}

/** Saves NAME-wide-light.png and its three fellows, but only when FOOTNOTE_SCREENSHOTS names a folder. */
export async function screenshots(page, name) {
  const folder = process.env.FOOTNOTE_SCREENSHOTS;
  if (folder) await inEveryLook(page, (look) => page.screenshot({ path: `${folder}/${name}-${look}.png`, fullPage: true }));
}
