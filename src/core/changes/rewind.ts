/** What a rewind can put back. */
export const REWIND_PARTS = ['files', 'conversation', 'both'] as const
export type RewindParts = (typeof REWIND_PARTS)[number]
