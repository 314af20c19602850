export const BUILDER = 'builder'
export const KEY_VARIABLE = 'SIGNALBOX_BUILDER_KEY'
/** What most models that can write code take in. */
export const DEFAULT_CONTEXT_TOKENS = 32_768
/** Below this, the instructions leave no room for files. */
export const MIN_CONTEXT_TOKENS = 2048
export const MAX_CONTEXT_TOKENS = 2_000_000
