import { styleText } from 'node:util'

function explain(error) {
  const cause = error.cause ?? error
  if (cause.code !== 'ERR_ASSERTION') return cause.message ?? cause
  return `expected ${styleText('green', String(cause.expected))}, received ${styleText('red', String(cause.actual))}`
}

/** A reporter for `node --test`: a line for each test, and one more for what went wrong. */
export default async function* brief(events) {
  for await (const { type, data } of events) {
    if (type === 'test:pass') yield `${styleText('green', 'PASS')}  ${data.name}\n`
    if (type === 'test:fail') yield `${styleText('red', 'FAIL')}  ${data.name}\n      ${explain(data.details.error)}\n`
    if (type === 'test:stderr' || type === 'test:stdout') yield data.message
  }
}
