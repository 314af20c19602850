/** What the sandbox's owner calls. Only text crosses, so nothing but data leaves the sandbox. */
export interface Guest {
  /** Finds the parser among all that the module has left behind, and starts a run. */
  start(loaded: unknown, declared: unknown): void
  /** Takes a batch of `[line, ts]`, as JSON. */
  feed(lines: string): void
  /** Gives the entries of the next line, as JSON. */
  parse(): string
  end(): string
  /** Gives `[message, stack]` as JSON. */
  describe(thrown: unknown): string
}

/** Runs inside the sandbox, before the parser. It is sent there as text, so it must use nothing from outside itself. */
export function guestMain(): Guest {
  type Fields = Record<string, unknown>

  const scope: Fields = Object(globalThis)
  const module = { exports: {} }
  Object.assign(scope, { module, exports: module.exports, self: scope, window: scope })
  const before = new Set(Object.keys(scope))
  let parse: (line: string, ts: string) => unknown
  let lines: [line: string, ts: string][] = []
  let end = (): unknown => []

  const has = (value: unknown, name: string) => typeof Object(value)[name] === 'function'
  const call = (on: unknown, name: string, ...args: unknown[]): unknown => Reflect.apply(Object(on)[name], on, args)

  /** Of all the places where a module may have put its exports, the one with a parser. A stateful one wins. */
  function parserAmong(places: unknown[]): Fields | undefined {
    const all = places.flatMap((place): Fields[] => [Object(place), Object(Object(place).default)])
    return all.find((place) => has(place, 'createStdoutParser')) ?? all.find((place) => has(place, 'parseStdoutLine'))
  }

  function startStateful(parser: Fields): void {
    const made = call(parser, 'createStdoutParser')
    const feed = ['push', 'parseLine'].find((name) => has(made, name))
    if (!feed) throw new Error('createStdoutParser() gave neither push nor parseLine.')
    let lastTime = ''
    parse = (line, ts) => {
      lastTime = ts
      return call(made, feed, line, ts)
    }
    end = () => (has(made, 'flush') ? call(made, 'flush', lastTime) : [])
  }

  function asJson(output: unknown): string {
    return JSON.stringify(Array.isArray(output) ? output : [output ?? []].flat())
  }

  return {
    start(loaded, declared) {
      const added = Object.keys(scope).flatMap((name) => (before.has(name) ? [] : [scope[name]]))
      const parser =
        parserAmong([module.exports]) ?? parserAmong([declared, scope, added].flat()) ?? parserAmong([loaded])
      if (!parser) throw new Error('It exports neither parseStdoutLine nor createStdoutParser.')
      if (has(parser, 'createStdoutParser')) startStateful(parser)
      else parse = (line, ts) => call(parser, 'parseStdoutLine', line, ts)
    },

    feed(json) {
      lines = JSON.parse(json).reverse()
    },

    parse() {
      const [line, ts] = lines.pop() ?? ['', '']
      return asJson(parse(line, ts))
    },

    end: () => asJson(end()),

    describe(thrown) {
      try {
        return JSON.stringify([String(thrown), String(Object(thrown).stack)])
      } catch {
        return '["something that has no text", ""]'
      }
    },
  }
}
