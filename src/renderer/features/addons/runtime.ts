import { APP_ORIGIN } from '#core/contract/addresses.ts'
import { registry } from '../../visualizers/index.ts'
import * as visualizers from '../../visualizers/public.ts'
import { createLoader, type LoaderParts, type Style } from './loader.ts'
import { shareModules } from './shared-modules.ts'
import { explain } from './source-maps.ts'

let imports = 0

/** A page caches each import, failed ones too, so every import gets a new URL. */
const importScript = (path: string) => import(/* @vite-ignore */ `${APP_ORIGIN}${path}?${++imports}`)

function fetchStyle(path: string): Promise<Style> {
  const link = Object.assign(document.createElement('link'), {
    rel: 'stylesheet',
    media: 'not all',
    href: APP_ORIGIN + path,
  })
  return new Promise((resolve, reject) => {
    link.onload = () => resolve({ apply: () => link.removeAttribute('media'), remove: () => link.remove() })
    link.onerror = () => {
      link.remove()
      reject(new Error('Its style could not be loaded. Disable it and enable it again.'))
    }
    document.head.append(link)
  })
}

/** Gives addon code the modules that it may import, and returns the function that loads it. */
export function startAddonRuntime(report: LoaderParts['report']) {
  shareModules(visualizers)
  return createLoader({ registry, importScript, fetchStyle, explain, report })
}
