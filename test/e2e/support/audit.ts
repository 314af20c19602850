import { expect } from '@playwright/test'
import axe from 'axe-core'
import { IS_FULL } from '../../support/full.ts'

/** A theme changes only colours, so only these rules can judge the second one otherwise. */
const RULES_OF_COLOUR = ['color-contrast', 'link-in-text-block']
const BOTH_THEMES = { light: {}, dark: { runOnly: RULES_OF_COLOUR } }
const IS_THOROUGH = IS_FULL || Boolean(process.env.SIGNALBOX_TEST_PICTURES)

/** Runs every rule that axe-core has on by default. Every run does, for the screens and cards whose parts all others reuse. */
export async function audit(box, name) {
  const { page } = box
  // Through the debugger, since the page's policy allows no inline script.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const [colorScheme, options] of Object.entries(BOTH_THEMES)) {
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

/** For a feature's own screens: in the full run, and when pictures are wanted. */
export async function auditInFull(box, name) {
  if (IS_THOROUGH) await audit(box, name)
}

/** As `auditInFull`, and also in the smallest window that Signalbox supports. */
export async function auditBothSizes(box, name) {
  if (!IS_THOROUGH) return
  await audit(box, name)
  const size = await box.page.evaluate(() => ({ width: innerWidth, height: innerHeight }))
  await box.page.setViewportSize({ width: 900, height: 600 })
  await audit(box, `${name}-small`)
  await box.page.setViewportSize(size)
}
