import { expect } from '@playwright/test'
import axe from 'axe-core'

/** A theme changes only colours, so only these rules can judge the second one otherwise. */
const RULES_OF_COLOUR = ['color-contrast', 'link-in-text-block']
const OPTIONS_BY_THEME = { light: {}, dark: { runOnly: RULES_OF_COLOUR } }

/** Runs every rule that axe-core has on by default, and those that read colours in both themes. */
export async function audit(box, name) {
  const { page } = box
  // Through the debugger, since the page's policy allows no inline script.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const [colorScheme, options] of Object.entries(OPTIONS_BY_THEME)) {
    await page.emulateMedia({ colorScheme })
    const found = await page.evaluate(
      async (options) =>
        (await window.axe.run({ ...options, resultTypes: ['violations'] })).violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
        ),
      options,
    )
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([])
    await box.shot(`${name}-${colorScheme}`)
  }
  await page.emulateMedia({ colorScheme: null })
}

/** In the full run, and when pictures are wanted, also in the smallest window that Signalbox supports. */
export async function auditBothSizes(box, name) {
  await audit(box, name)
  if (!process.env.SIGNALBOX_TEST_FULL && !process.env.SIGNALBOX_TEST_PICTURES) return
  const size = await box.page.evaluate(() => ({ width: innerWidth, height: innerHeight }))
  await box.page.setViewportSize({ width: 900, height: 600 })
  await audit(box, `${name}-small`)
  await box.page.setViewportSize(size)
}
