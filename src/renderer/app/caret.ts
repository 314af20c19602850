/** The same delay after which GTK stops blinking. */
const BLINK_MS = 10_000

/** A blinking caret paints two frames a second, which is most of what an idle window costs. So it stops after a while. */
export function restCaretWhenIdle(): void {
  const { style } = document.documentElement
  let timer: ReturnType<typeof setTimeout> | undefined

  function blink(): void {
    style.removeProperty('caret-animation')
    clearTimeout(timer)
    timer = setTimeout(() => style.setProperty('caret-animation', 'manual'), BLINK_MS)
  }

  for (const type of ['focusin', 'keydown', 'pointerdown']) addEventListener(type, blink, { capture: true })
}
