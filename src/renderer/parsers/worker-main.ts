import type { LineBatch } from '#core/contract/parsers.ts'

export type WorkerRequest =
  | { type: 'init'; source: string }
  | { type: 'parse'; id: number; line: string; ts: string }
  | ({ type: 'batch'; id: number } & LineBatch)

export type WorkerReply =
  | { type: 'ready' }
  | { type: 'error'; message: string }
  | { type: 'result'; id: number; entries: unknown[] }
  /**
   * JSON, with an element for each line and one for the flush. `null` stands for a line that the parser threw on.
   * `mistake` is the first that it has made since it was loaded.
   */
  | { type: 'results'; id: number; json: string; mistake?: string }

/** The sandboxed worker's whole program. It is sent there as text, so it must use nothing from outside itself. */
export function workerMain(port: Pick<MessagePort, 'postMessage' | 'onmessage'>, maxChars: number): void {
  type Fields = Record<string, unknown>
  interface Instance {
    parse(line: string, ts: string): unknown
    end(): unknown
  }

  const reply: (message: WorkerReply) => void = port.postMessage.bind(port)
  const instances = new Map<string, Instance>()
  let module: Fields = {}
  let mistake: string | undefined

  /** The kinds of entry, with the fields that must be text. Main's schema decides; this only explains its refusals. */
  const NEEDS: Record<string, string[]> = {
    assistant: ['text'],
    thinking: ['text'],
    user: ['text'],
    stdout: ['text'],
    stderr: ['text'],
    system: ['text'],
    tool_call: ['name'],
    tool_progress: ['toolUseId', 'text'],
    tool_result: [],
    result: [],
    diff: ['text'],
    init: [],
  }
  /** Enough to tell which line it was. */
  const QUOTED_CHARS = 80

  const has = (value: unknown, name: string) => typeof Object(value)[name] === 'function'
  const call = (on: unknown, name: string, ...args: unknown[]): unknown => Reflect.apply(Object(on)[name], on, args)

  /** Of all the places where a module may have put its exports, the one with a parser. A stateful one wins. */
  function parserAmong(places: unknown[]): Fields | undefined {
    const all = places.flatMap((place): Fields[] => [Object(place), Object(Object(place).default)])
    return all.find((place) => has(place, 'createStdoutParser')) ?? all.find((place) => has(place, 'parseStdoutLine'))
  }

  /** CommonJS, or a script that declares its parser, assigns it to a global, or is an expression that gives it. */
  function runScript(source: string): Fields | undefined {
    const scope: Fields = Object(globalThis)
    const before = new Set(Object.keys(scope))
    const declared = [...source.matchAll(/(?:^|;)\s*(?:var|let|const)\s+([A-Za-z_$][\w$]*)\s*=/gm)].map(
      (match) => match[1],
    )
    const read = (name = '') => `typeof ${name} === 'undefined' ? undefined : ${name}`
    const own = `{ parseStdoutLine: ${read('parseStdoutLine')}, createStdoutParser: ${read('createStdoutParser')} }`
    const exported = { exports: {} }
    const script = new Function('module', 'exports', 'window', `{${source}\n;return [${[own, ...declared.map(read)]}]}`)
    const locals: unknown[] = script.call(exported.exports, exported, exported.exports, scope) ?? []
    const added = Object.keys(scope).flatMap((name) => (before.has(name) ? [] : [scope[name]]))
    return (
      parserAmong([exported.exports]) ??
      parserAmong([...locals, scope, ...added]) ??
      parserAmong([
        new Function('source', 'module', 'exports', 'return eval(source)')(source, exported, exported.exports),
      ])
    )
  }

  async function load(text: string): Promise<Fields | undefined> {
    const source = text.replace(/^\ufeff?#!.*/, '')
    try {
      return runScript(source)
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error
      // Built from text, because a bundler would rewrite an `import()` that it could see.
      const importUrl = new Function('url', 'return import(url)')
      return parserAmong([await importUrl(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })))])
    }
  }

  function instantiate(): Instance {
    if (!has(module, 'createStdoutParser'))
      return { parse: (line, ts) => call(module, 'parseStdoutLine', line, ts), end: () => [] }
    const made = call(module, 'createStdoutParser')
    const feed = ['push', 'parseLine'].find((name) => has(made, name))
    if (!feed) throw new Error('createStdoutParser() gave neither push nor parseLine.')
    let lastTime = ''
    return {
      parse(line, ts) {
        lastTime = ts
        return call(made, feed, line, ts)
      },
      end() {
        const held = has(made, 'flush') ? call(made, 'flush', lastTime) : []
        if (has(made, 'reset')) call(made, 'reset')
        return held
      },
    }
  }

  function instanceOf(run: string): Instance {
    const instance = instances.get(run) ?? instantiate()
    instances.set(run, instance)
    return instance
  }

  function faultIn(entry: unknown): string | undefined {
    let fields: Fields = Object(entry)
    if (fields.kind === undefined)
      fields = { text: fields.content, ...fields, kind: fields.type === 'text' ? 'assistant' : fields.type }
    const { kind } = fields
    if (typeof kind !== 'string') return 'gave an entry with no kind'
    if (!Object.hasOwn(NEEDS, kind)) return `gave the unknown kind “${kind}”`
    const lacking = NEEDS[kind]?.find((name) => typeof fields[name] !== 'string')
    return lacking && `gave an entry of the kind “${kind}” whose ${lacking} is not a string`
  }

  function note(fault: string | undefined, line: string | undefined): void {
    if (!fault) return
    const quoted = line && line.length > QUOTED_CHARS ? `${line.slice(0, QUOTED_CHARS)}…` : line
    mistake ??= `${line === undefined ? 'At the end of a run' : `On the line “${quoted}”`} it ${fault}`
  }

  function describe(thrown: unknown): string {
    try {
      return String(thrown)
    } catch {
      return 'something that has no text'
    }
  }

  /** As JSON, so that nothing but data leaves the sandbox. */
  function attempt(work: () => unknown, line?: string): string {
    try {
      const output = work() ?? []
      const entries = Array.isArray(output) ? output : [output]
      if (!mistake) note(entries.map(faultIn).find(Boolean), line)
      return JSON.stringify(entries)
    } catch (error) {
      note(`threw ${describe(error)}`, line)
      return 'null'
    }
  }

  function parseBatch({ run, first, last, lines }: LineBatch): string {
    if (first) instances.delete(run)
    const instance = instanceOf(run)
    let size = 0
    const counted = (json: string) => {
      size += json.length + 2
      if (size > maxChars) throw new Error('It gave far more output than it was given.')
      return json
    }
    const outputs = lines.map(([line, ts]) => counted(attempt(() => instance.parse(line, ts), line)))
    if (last) {
      outputs.push(counted(attempt(instance.end)))
      instances.delete(run)
    }
    return `[${outputs.join()}]`
  }

  async function answer(request: WorkerRequest): Promise<WorkerReply> {
    switch (request.type) {
      case 'init': {
        const found = await load(request.source)
        if (!found) throw new Error('It exports neither parseStdoutLine nor createStdoutParser.')
        module = found
        return { type: 'ready' }
      }
      case 'parse': {
        const { id, line, ts } = request
        const instance = instanceOf('')
        const entries = JSON.parse(attempt(() => instance.parse(line, ts), line)) ?? [
          { kind: 'stdout', ts, text: line },
        ]
        return { type: 'result', id, entries }
      }
      case 'batch':
        return { type: 'results', id: request.id, json: parseBatch(request), mistake }
    }
  }

  port.onmessage = ({ data }) =>
    answer(data).then(reply, (error) => reply({ type: 'error', message: String(error).slice(0, 500) }))
}
