// Apart from the contract, so that the page and the preload script need not load its schemas.

export const APP_ORIGIN = 'signalbox://app'
export const CALL_CHANNEL = 'signalbox:call'
export const EVENT_CHANNEL = 'signalbox:event'

/** Each host of this scheme is a frame with no origin and a process of its own. */
export const SANDBOX_SCHEME = 'signalbox-sandbox'

export const parserPath = (agent: string): string => `/api/adapters/${agent}/ui-parser.js`
