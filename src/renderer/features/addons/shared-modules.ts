import * as react from 'react'
import * as compilerRuntime from 'react/compiler-runtime'
import * as jsxRuntime from 'react/jsx-runtime'
import * as reactDom from 'react-dom'
import * as reactDomClient from 'react-dom/client'
import { type AddonRuntime, RUNTIME_KEY } from '#core/addons/runtime.ts'
import { noteSourceMap } from './source-maps.ts'

/** Gives addon code the modules that it may import. */
export function shareModules(visualizers: object): void {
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
  Reflect.set(globalThis, Symbol.for(RUNTIME_KEY), runtime)
}
