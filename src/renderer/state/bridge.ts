import type { Bridge } from '#core/contract/contract.ts'

declare global {
  interface Window {
    signalbox: Bridge
  }
}

/** The page's only way out. */
export const bridge = window.signalbox
