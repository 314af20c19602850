const paint = (code) => (text) => (process.env.FORCE_COLOR ? `\x1b[${code}m${text}\x1b[39m` : text)
const red = paint(31)
const green = paint(32)

function explain(error) {
  const cause = error.cause ?? error
  if (cause.code !== 'ERR_ASSERTION') return cause.message ?? cause
  return `expected ${green(cause.expected)}, received ${red(cause.actual)}`
}

/** A reporter for `node --test`: a line for each test, and one more for what went wrong. */
export default async function* brief(events) {
  for await (const { type, data } of events) {
    if (type === 'test:pass') yield `${green('PASS')}  ${data.name}\n`
    if (type === 'test:fail') yield `${red('FAIL')}  ${data.name}\n      ${explain(data.details.error)}\n`
    if (type === 'test:stderr' || type === 'test:stdout') yield data.message
  }
}
