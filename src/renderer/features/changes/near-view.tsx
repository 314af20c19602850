import { type ReactNode, useEffect, useRef, useState } from 'react'
import { SCROLLER } from './stops.ts'

/** About a screen, so that a scroll or an arrow key finds the next lines drawn. */
const MARGIN = '700px'

interface Props {
  /** Its height until it has been drawn. */
  estimatedPx: number
  /** Draws it at once, without waiting to learn where it is. */
  startsDrawn: boolean
  children: ReactNode
}

/** A part of a long file. It is drawn only while it is near the view or has the focus, and keeps its height otherwise. */
export function NearView({ estimatedPx, startsDrawn, children }: Props) {
  const box = useRef<HTMLDivElement>(null)
  const [shown, setShown] = useState<{ isDrawn: boolean; height?: number }>({ isDrawn: startsDrawn })

  useEffect(() => {
    const element = box.current
    if (!element) return
    const observer = new IntersectionObserver(
      (entries) => {
        const entry = entries.at(-1)
        if (!entry) return
        const isDrawn = entry.isIntersecting || element.contains(document.activeElement)
        setShown((was) => (was.isDrawn === isDrawn ? was : { isDrawn, height: entry.boundingClientRect.height }))
      },
      { root: element.closest(SCROLLER), rootMargin: MARGIN },
    )
    observer.observe(element)
    return () => observer.disconnect()
  }, [])

  return (
    <div ref={box} style={shown.isDrawn ? undefined : { height: shown.height ?? estimatedPx }}>
      {shown.isDrawn && children}
    </div>
  )
}
