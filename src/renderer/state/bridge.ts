import type { Bridge } from '#core/contract/contract.ts'

declare global {
  interface Window {
    signalbox: Bridge
  }
}

/** The page's only way to reach main. */
export const bridge = window.signalbox
