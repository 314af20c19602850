import { readFileSync, writeFileSync } from 'node:fs'
import { appLog } from '../system/diagnostics/app-log.ts'

export interface Area {
  x: number
  y: number
  width: number
  height: number
}

export interface Placement {
  bounds: Area
  maximized: boolean
}

/** A missing or damaged file only costs the window its place. It is checked by hand, since zod is not loaded yet. */
export function readPlacement(file: string): Placement | undefined {
  try {
    const { bounds, maximized } = JSON.parse(readFileSync(file, 'utf8'))
    const { x, y, width, height } = bounds
    const isSound = [x, y, width, height].every(Number.isSafeInteger) && width > 0 && height > 0
    return isSound ? { bounds: { x, y, width, height }, maximized: maximized === true } : undefined
  } catch {
    return undefined
  }
}

export function writePlacement(file: string, value: Placement): void {
  try {
    writeFileSync(file, JSON.stringify(value))
  } catch (error) {
    appLog.error('The window’s place was not saved', error)
  }
}

function overlap(a: Area, b: Area): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)
  return Math.max(0, width) * Math.max(0, height)
}

/** Moves and shrinks a window onto the screen that has most of it, or onto the primary one if its own is gone. */
export function fitOnScreen(bounds: Area, primary: Area, screens: readonly Area[]): Area {
  const screen = screens.reduce((best, each) => (overlap(bounds, each) > overlap(bounds, best) ? each : best), primary)
  const width = Math.min(bounds.width, screen.width)
  const height = Math.min(bounds.height, screen.height)
  const x = Math.max(screen.x, Math.min(bounds.x, screen.x + screen.width - width))
  const y = Math.max(screen.y, Math.min(bounds.y, screen.y + screen.height - height))
  return { x, y, width, height }
}
