import * as react from 'react'
import * as compilerRuntime from 'react/compiler-runtime'
import * as jsxRuntime from 'react/jsx-runtime'
import * as reactDom from 'react-dom'
import * as reactDomClient from 'react-dom/client'
import { type AddonRuntime, RUNTIME_KEY } from '#core/addons/runtime.ts'
import { APP_ORIGIN } from '#core/contract/addresses.ts'
import { registry } from '../../visualizers/index.ts'
import * as visualizers from '../../visualizers/public.ts'
import { createLoader, type LoaderParts, type Style } from './loader.ts'
import { explain, noteSourceMap } from './source-maps.ts'

const runtime: AddonRuntime = {
  noteSourceMap,
  modules: {
    react,
    'react/jsx-runtime': jsxRuntime,
    // React's production build has no `jsxDEV`, which an addon's development build calls.
    'react/jsx-dev-runtime': { Fragment: jsxRuntime.Fragment, jsxDEV: jsxRuntime.jsx },
    'react/compiler-runtime': compilerRuntime,
    'react-dom': reactDom,
    'react-dom/client': reactDomClient,
    'signalbox/visualizers': visualizers,
  },
}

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
  Reflect.set(globalThis, Symbol.for(RUNTIME_KEY), runtime)
  return createLoader({ registry, importScript, fetchStyle, explain, report })
}
