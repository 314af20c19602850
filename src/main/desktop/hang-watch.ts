import type { WebContents } from 'electron'

/** How often the page is asked whether it still answers. */
const BEAT_MS = 1000

/**
 * Reports for how many seconds a page has not answered. Electron's `unresponsive` will not do: it needs the user to
 * click or type first. Beats are counted, not timed, so that a computer's sleep is no hang.
 */
export function watchForHang(page: WebContents, isNeeded: () => boolean, onSilence: (seconds: number) => void): void {
  let asked: { missed: number } | undefined
  /** Once needed, for the rest of that page's life: code can also hang as it is unloaded. */
  let watching = false

  function beat(): void {
    // A debugger's breakpoint is no hang either.
    if (page.isCrashed() || page.isDevToolsOpened()) return
    watching ||= isNeeded()
    if (asked) onSilence((++asked.missed * BEAT_MS) / 1000)
    else if (watching) ask()
  }

  function ask(): void {
    const question = { missed: 0 }
    asked = question
    const answered = () => asked === question && forget()
    // The frame's own method, which unlike the page's does not wait for the load to end.
    page.mainFrame.executeJavaScript('0').then(answered, answered)
  }

  function forget(): void {
    if (asked?.missed) onSilence(0)
    asked = undefined
  }

  // A page that is gone never answers what it was asked.
  page.on('did-navigate', () => {
    watching = false
    forget()
  })
  page.on('render-process-gone', forget)
  const timer = setInterval(beat, BEAT_MS)
  page.once('destroyed', () => clearInterval(timer))
}
