/** What an addon's window code imports from the app, so that there is one React. */
export const SHARED_MODULES = [
  'react',
  'react/jsx-runtime',
  'react/jsx-dev-runtime',
  'react/compiler-runtime',
  'react-dom',
  'react-dom/client',
  'signalbox/visualizers',
] as const

/**
 * Compiled code finds the runtime at `globalThis[Symbol.for(RUNTIME_KEY)]`: the content security policy allows no import
 * map. Addons that are already built have this text in them, so it cannot change.
 */
export const RUNTIME_KEY = 'signalbox.addon-host'

export interface AddonRuntime {
  modules: Record<(typeof SHARED_MODULES)[number], unknown>
  /** A script's first statement, so that even an error on its next line can be traced to its source. */
  noteSourceMap(url: string, map: string): void
}
