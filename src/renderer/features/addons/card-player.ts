// Built apart from the page, as `out/kit/card-player.js`, and run by Node.
import { createElement, type ReactNode } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import type { OpenCardPlayer } from '#core/addons/card-player.ts'
import { choose } from '../../visualizers/choose.ts'
import { type AddonApi, defineVisualizer, type Visualizer } from '../../visualizers/define.ts'
import { eventsShown } from '../../visualizers/events.ts'
import { createRegistry } from '../../visualizers/registry.ts'
import { runAddon } from './run-addon.ts'
import { shareModules } from './shared-modules.ts'
import { explain } from './source-maps.ts'

const isScalar = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value)

/** A primitive as its name and its properties, so that a snapshot outlives a change of Signalbox's own markup. */
function standIn(tag: string) {
  return ({ header, tools, children, rows = [], ...own }: Record<string, ReactNode> & { rows?: Row[] }) => {
    const given = Object.entries(own).filter(([, value]) => value !== undefined && value !== null)
    const attributes = given.map(([name, value]) => [name, isScalar(value) ? String(value) : JSON.stringify(value)])
    const cells = rows.map(({ label, value }) => createElement('key-value', { label }, value))
    return createElement(tag, Object.fromEntries(attributes), header, tools, children, ...cells)
  }
}

interface Row {
  label: string
  value: ReactNode
}

const VISUALIZERS = {
  defineVisualizer,
  CodeBlock: standIn('code-block'),
  DiffView: standIn('diff-view'),
  FilePathChip: standIn('file-path-chip'),
  KeyValueGrid: standIn('key-value-grid'),
  OutputPane: standIn('output-pane'),
}

function explained(thrown: unknown): never {
  throw new Error(explain(thrown))
}

export const openCardPlayer: OpenCardPlayer = async (url) => {
  shareModules(VISUALIZERS)
  const registry = createRegistry([])
  const api = { registerToolVisualizer: (visualizer: Visualizer) => registry.register(visualizer, 'addon') } as AddonApi
  const cleanUp = await import(/* @vite-ignore */ url).then((exported) => runAddon(exported, api)).catch(explained)

  return {
    close: () => cleanUp?.(),
    draw(step) {
      const events = eventsShown(step)
      const { chosen, passedOver } = choose(registry.list(), events, new Map())
      try {
        // The window passes over a `matches` that throws. A test should fail on it.
        for (const { registration, reason } of passedOver) {
          if (reason.includes('threw')) registration.visualizer.matches?.(events)
        }
        if (!chosen) return undefined
        const { id, Body } = chosen.visualizer
        const body = createElement(Body, { ...events, state: step.state, progress: step.progress })
        return { id, html: renderToStaticMarkup(body) }
      } catch (thrown) {
        return explained(thrown)
      }
    },
  }
}
