// Measurements made inside the page, so that Playwright's own delays are not in them.

/** Gives the page `probe`: an object that gathers samples, and that can wait for the next frame to be painted. */
export function installProbe(page) {
  return page.evaluate(() => {
    const painted = () =>
      new Promise((resolve) =>
        requestAnimationFrame(() => {
          const { port1, port2 } = new MessageChannel()
          port1.onmessage = () => resolve(Date.now())
          port2.postMessage(null)
        }),
      )
    globalThis.probe = { painted, deltas: [], keys: [], longestTask: 0 }
  })
}

/** Gives what the probe has gathered of one kind, and starts again. */
export const takeSamples = (page, kind) => page.evaluate((kind) => probe[kind].splice(0), kind)

/** Samples the time from the write of each word of the streaming agent until it is painted. */
export function watchDeltas(page) {
  return page.evaluate(() => {
    let newest = 0
    new MutationObserver(async (changes) => {
      const nodes = changes.flatMap(({ type, target, addedNodes }) =>
        type === 'childList' ? [...addedNodes] : [target],
      )
      const words = nodes.flatMap((node) => [...node.textContent.slice(-2000).matchAll(/w(\d+)t(\d{13})/g)])
      const fresh = new Map(words.map(([, number, at]) => [Number(number), at]).filter(([number]) => number > newest))
      if (fresh.size === 0) return
      newest = Math.max(...fresh.keys())
      const now = await probe.painted()
      for (const at of fresh.values()) probe.deltas.push(now - at)
    }).observe(document.querySelector('.transcript'), { subtree: true, childList: true, characterData: true })
  })
}

/** Samples the time from each key's own time stamp until the next paint, and notes the page's longest task. */
export function watchKeys(page) {
  return page.evaluate(() => {
    addEventListener('keydown', async ({ timeStamp }) => {
      await probe.painted()
      probe.keys.push(performance.now() - timeStamp)
    })
    new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) probe.longestTask = Math.max(probe.longestTask, duration)
    }).observe({ type: 'longtask' })
  })
}

/** Runs in the page: does something, and gives the time until this text is on the screen. */
export async function msUntilShown({ click, key, text }) {
  const transcript = () => document.querySelector('[aria-label=Transcript]')
  function isShown() {
    const view = transcript()?.getBoundingClientRect()
    return [...(transcript()?.querySelectorAll('article') ?? [])].some((message) => {
      const { top, bottom } = message.getBoundingClientRect()
      const inView = bottom > view.top && top < view.bottom && message.checkVisibility({ visibilityProperty: true })
      return inView && message.textContent.includes(text)
    })
  }
  if (isShown()) throw new Error(`${text} is shown already.`)
  const start = performance.now()
  if (click) click.click()
  else transcript().dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))
  do await probe.painted()
  while (!isShown())
  return performance.now() - start
}

/** Runs in the page: presses a button, and gives the time until a changed line with this text is painted. */
export async function msUntilReviewed({ button, text }) {
  const isShown = () =>
    [...document.querySelectorAll('.review-scroll .diff-line[data-sign="+"]')].some(
      (line) => line.textContent.includes(text) && line.checkVisibility({ visibilityProperty: true }),
    )
  const start = performance.now()
  button.click()
  do await probe.painted()
  while (!isShown())
  return performance.now() - start
}
