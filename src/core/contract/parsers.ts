import { z } from 'zod'
import { MAX_PARSED_CHARS } from './limits.ts'
import { id, takes } from './operation.ts'

export interface LineBatch {
  /** Names the run. A parser has one instance for each. */
  run: string
  /** The run starts here, so any instance that it had is dropped. */
  first: boolean
  /** The run ends here, so its instance is flushed. */
  last: boolean
  lines: [line: string, ts: string][]
}

export const parserOperations = {
  /**
   * Moves a session's layer of addon-made items along. `parsed` answers the batch before: the JSON of a list with
   * one element for each line and one for the flush. Gives the next batch, or `null` when the layer has caught up.
   */
  advanceLayer: takes({
    session: id,
    version: id,
    /** The page has no parser state for this session, so its open run is read from its start. */
    restart: z.boolean(),
    parsed: z.string().max(MAX_PARSED_CHARS).optional(),
  }).gives<LineBatch | null>(),
  /** Goes back to the built-in parser's items. */
  hideLayer: takes({ session: id }).gives(),
}
