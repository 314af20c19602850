import { expect } from '@playwright/test'
import axe from 'axe-core'

/** Runs every rule that axe-core has on by default, in both themes, and keeps a picture of each. */
export async function audit(box, name) {
  const { page } = box
  // Through the debugger, since the page's policy allows no inline script.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    const found = await page.evaluate(async () =>
      (await window.axe.run({ resultTypes: ['violations'] })).violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
      ),
    )
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([])
    await box.shot(`${name}-${colorScheme}`)
  }
  await page.emulateMedia({ colorScheme: null })
}
