import { expect, test } from '@playwright/test'

export function percentile(values, share) {
  if (values.length === 0) throw new Error('Nothing was measured.')
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]
}

export const median = (values) => percentile(values, 0.5)

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The median of each measurement. They take turns, so that a change in the machine's speed meets them all. */
export async function inTurns(rounds, ...measurements) {
  const results = measurements.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) results[index].push(await measure(round))
  }
  return results.map(median)
}

const show = (value, unit) =>
  `${Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 5 })} ${unit}`

function addRow(...cells) {
  const row = Array.from({ length: 6 }, (_, column) => cells[column] ?? '')
  test.info().annotations.push({ type: 'figure', description: JSON.stringify(row) })
}

function addVerdict(met, ...cells) {
  addRow(...cells, met ? 'met' : 'missed')
  expect.soft(met, cells.join(' · ')).toBe(true)
}

/** Judges a figure by its ratio to a baseline. A miss fails the run, after everything has been measured. */
export function compare(work, figure, { unit, baseline, of, atMost }) {
  const ratio = figure / baseline
  const cells = [show(figure, unit), `${show(baseline, unit)}, ${of}`, show(ratio, '×'), `≤ ${show(atMost, '×')}`]
  addVerdict(ratio <= atMost, work, ...cells)
}

/** For the few targets that come from what a person can notice, and so have no baseline. */
export function limit(work, figure, { unit, atMost }) {
  addVerdict(figure <= atMost, work, show(figure, unit), '', '', `≤ ${show(atMost, unit)}`)
}

export const report = (work, figure, unit) => addRow(work, show(figure, unit))
