import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { ROOT } from "./servers.js";

const SIZES = { phone: { width: 360, height: 640 }, desktop: { width: 1200, height: 800 } };

/** Checks the screen at both sizes, light and dark, and leaves its screenshots in `target/screenshots`. */
export async function inspect(page, name, mainAction) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    if (mainAction) await expect(page.getByRole("button", { name: mainAction })).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth), `${name} fits`).toBe(viewport.width);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.screenshot({
        path: join(ROOT, `target/screenshots/${name}-${size}-${colorScheme}.png`),
        fullPage: /listen|dashboard/.test(name),
      });
      if (size === "desktop") continue;
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} at ${nodes[0].target}`)).toEqual([]);
    }
  }
  await page.setViewportSize(SIZES.phone);
}
