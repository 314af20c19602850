import './primitives.css'
import Anser from 'anser'
import { type CSSProperties, Fragment, memo } from 'react'
import { withFileLinks } from '../parts/file-link.tsx'

/** By hue, a sixth of the circle each. */
const HUES = ['red', 'yellow', 'green', 'cyan', 'blue', 'magenta']
/** Channels that are closer together than this make a grey. */
const GREY_SPREAD = 40
/** Greys beyond these are the black or white that a program takes for the ordinary colour of text. */
const DARKEST_GREY = 60
const LIGHTEST_GREY = 180

/** The theme's nearest colour. A program chose its own for a background that it cannot know. */
function themed(rgb: string): string {
  const [r = 0, g = 0, b = 0] = rgb.split(',').map(Number)
  const most = Math.max(r, g, b)
  const spread = most - Math.min(r, g, b)
  if (spread < GREY_SPREAD) return most > DARKEST_GREY && most < LIGHTEST_GREY ? 'var(--muted)' : 'var(--text)'
  // The hue, in sixths of the colour wheel.
  let sixth: number
  if (most === r) sixth = (g - b) / spread
  else if (most === g) sixth = 2 + (b - r) / spread
  else sixth = 4 + (r - g) / spread
  return `var(--ansi-${HUES.at(Math.round(sixth))})`
}

function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): CSSProperties {
  const has = (name: Anser.DecorationName) => decorations.includes(name)
  const dimmed = has('dim') ? 'var(--muted)' : undefined
  const struck = has('strikethrough') ? 'line-through' : undefined
  return {
    color: fg ? themed(fg) : dimmed,
    // Only a tint, on which every colour of text stays readable.
    backgroundColor: bg ? `color-mix(in srgb, ${themed(bg)} 16%, transparent)` : undefined,
    fontWeight: has('bold') ? 600 : undefined,
    fontStyle: has('italic') ? 'italic' : undefined,
    textDecoration: has('underline') ? 'underline' : struck,
  }
}

/** A short, settled text in its colours. */
export const AnsiText = memo(function AnsiText({ text }: { text: string }) {
  return Anser.ansiToJson(text, { remove_empty: true }).map((run, index) =>
    run.was_processed ? (
      <span key={index} style={styleOf(run)}>
        {withFileLinks(run.content)}
      </span>
    ) : (
      <Fragment key={index}>{withFileLinks(run.content)}</Fragment>
    ),
  )
})
