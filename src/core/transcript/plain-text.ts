import type { Format } from './entry.ts'

/** Each line as it is. The format of plain commands, and the fallback for any run whose format is unknown. */
export const plainText: Format = {
  id: 'lines',
  version: 1,
  plain: true,
  createParser: () => ({
    parse: (text, stream, ts) => (stream === 'stdin' ? [] : [{ kind: stream, ts, text }]),
  }),
}
