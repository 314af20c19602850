import type { Bridge } from '#core/ipc/contract.ts'

declare global {
  interface Window {
    signalbox: Bridge
  }
}

/** The page's only way out. */
export const bridge = window.signalbox
