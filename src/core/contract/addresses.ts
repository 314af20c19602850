// Apart from the contract, so that the page and the preload script need not load its schemas.

export const APP_ORIGIN = 'signalbox://app'
export const CALL_CHANNEL = 'signalbox:call'
export const EVENT_CHANNEL = 'signalbox:event'
