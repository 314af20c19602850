import { createContext, Script } from 'node:vm'
import variant from '@jitl/quickjs-singlefile-mjs-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from 'quickjs-emscripten-core'
import type { ParsedBatch, ParserFile, ParserInput } from '#core/parsers/sandboxed.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { head } from '#core/text.ts'
import { type Guest, guestMain } from './guest.ts'
import { addWebGlobals, convert } from './web-globals.ts'

/** All the memory of one run's parser. Its longest line takes a tenth of it. */
const MAX_MEMORY_MB = 256
/** What the engine's WebAssembly module starts with. */
const FIRST_MEMORY_MB = 16
const PAGES_A_MB = 16
/** Less than the thread's own stack can hold, so that a parser's endless recursion is only its own error. */
const STACK_BYTES = 512 * 1024
/**
 * Work is counted in ticks of 10,000 loops or calls, so the verdict on a parser is the same on a busy machine. It has
 * a reserve, of about a second, and each line adds to that. The store waits for it, so it cannot be slow for long.
 */
const RESERVE_TICKS = 2000
const TICKS_A_LINE = 10
const CHARS_A_TICK = 200
/** For work that no tick counts, such as one call of a built-in function. A batch takes milliseconds. */
const DEADLINE_MS = 8000
/** What a parser may make of one batch of lines, as JSON. It is many times the largest batch. */
const MAX_OUTPUT_CHARS = 32 * 1024 * 1024
/** The parser chooses its messages, and they are shown whole. */
const MESSAGE_CHARS = 500

const TOO_SLOW = 'It is in an endless loop, or far too slow.'
const TOO_BIG = `It took too much memory: over ${MAX_MEMORY_MB} MB.`
const FLOOD = 'It gave far more output than it was given.'

/** A parser at work on one run. It has an engine and a memory to itself, which go when nothing refers to it. */
export interface Instance {
  /** After a batch with `ended`, it must not be used again. */
  parse(lines: ParserInput[], isLast: boolean): ParsedBatch
}

const clock = { context: createContext({}), script: new Script('work()') }

/** Node's `vm` is only the clock here: it alone can stop WebAssembly that never returns. */
function withinDeadline<T>(work: () => T): T {
  clock.context.work = work
  try {
    return clock.script.runInContext(clock.context, { timeout: DEADLINE_MS })
  } catch (error) {
    throw Object(error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Error(TOO_SLOW) : error
  } finally {
    clock.context.work = undefined
  }
}

/** An expression for what a script has declared. A `let` or a `const` is no property of the global object. */
function declaredIn(source: string): string {
  const read = (name = '') => `typeof ${name} === 'undefined' ? undefined : ${name}`
  const names = source.matchAll(/(?:^|;)\s*(?:let|const)\s+([A-Za-z_$][\w$]*)\s*=/gm)
  const own = `{ parseStdoutLine: ${read('parseStdoutLine')}, createStdoutParser: ${read('createStdoutParser')} }`
  return `[${[own, ...Array.from(names, (match) => read(match[1]))]}]`
}

/** Loads a parser into QuickJS, a JavaScript engine that is compiled to WebAssembly and is given nothing to call. */
export async function openInstance({ file, source: text }: ParserFile): Promise<Result<Instance>> {
  const wasmMemory = new WebAssembly.Memory({
    initial: FIRST_MEMORY_MB * PAGES_A_MB,
    maximum: MAX_MEMORY_MB * PAGES_A_MB,
  })
  const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newRuntime()
  const context = runtime.newContext()
  const source = text.replace(/^\ufeff?(#!.*)?/, '')
  let ticks = RESERVE_TICKS
  runtime.setMaxStackSize(STACK_BYTES)
  runtime.setInterruptHandler(() => --ticks < 0)

  const outside = context.newFunction('convert', (request) => context.newString(convert(context.getString(request))))
  context.callFunction(context.evalCode(`(${addWebGlobals})`).unwrap(), context.undefined, outside).unwrap()
  const guest = context.evalCode(`(${guestMain})()`).unwrap()
  const methodOf = (name: keyof Guest) => context.getProp(guest, name)
  const methods = {
    feed: methodOf('feed'),
    parse: methodOf('parse'),
    end: methodOf('end'),
    describe: methodOf('describe'),
  }

  /** Gives the error as text, and where in the parser it was thrown. Throws if the parser has reached a limit. */
  function explain(thrown: QuickJSHandle): { message: string; place: string } {
    const described = ticks < 0 ? undefined : context.callFunction(methods.describe, guest, thrown)
    if (!described || described.error) throw new Error(ticks < 0 ? TOO_SLOW : TOO_BIG)
    thrown.dispose()
    const [message = '', stack = '']: string[] = JSON.parse(described.value.consume(context.getString))
    // With no memory left for an error, the engine throws null.
    const isFull = message === 'null' && wasmMemory.buffer.byteLength > (MAX_MEMORY_MB / 2) * 2 ** 20
    if (isFull || message.endsWith('out of memory')) throw new Error(TOO_BIG)
    const position = /^\d+:\d+/.exec(stack.split(`${file}:`)[1] ?? '')
    return { message: head(message, MESSAGE_CHARS), place: `${file}:${position ?? '1:1'}` }
  }

  function evaluate(code: string, type: 'global' | 'module'): Result<QuickJSHandle, ReturnType<typeof explain>> {
    const evaluated = context.evalCode(code, file, { type })
    if (evaluated.error) return fail(explain(evaluated.error))
    runtime.executePendingJobs()
    const state = context.getPromiseState(evaluated.value)
    if (state.type === 'pending') throw new Error('It waits for something that never comes.')
    return state.type === 'rejected' ? fail(explain(state.error)) : ok(state.value)
  }

  /** As a script, or as the body of a function, which is what CommonJS is, or as an ES module. */
  function load(): Result<void> {
    const isOtherKind = (tried: typeof loaded) => !tried.ok && tried.error.message.startsWith('SyntaxError')
    const asScript = evaluate(source, 'global')
    let loaded = asScript
    if (isOtherKind(loaded)) loaded = evaluate(`(function () {${source}\n}).call(exports)`, 'global')
    if (isOtherKind(loaded)) loaded = /\b(export|import)\b/.test(source) ? evaluate(source, 'module') : asScript
    if (!loaded.ok) return fail(`${loaded.error.place}: ${loaded.error.message}`)
    const declared = context.evalCode(declaredIn(source), 'declared', { type: 'global' })
    const names = declared.error ? context.undefined : declared.value
    const started = context.callFunction(methodOf('start'), guest, loaded.value, names)
    if (!started.error) return ok()
    const { place, message } = explain(started.error)
    return fail(`${place}: ${message.replace(/^Error: /, '')}`)
  }

  function parseLine(input: ParserInput | undefined): ParsedBatch['outputs'][number] {
    ticks = Math.min(ticks + TICKS_A_LINE, RESERVE_TICKS) + (input?.[0].length ?? 0) / CHARS_A_TICK
    const called = context.callFunction(input ? methods.parse : methods.end, guest)
    return called.error ? explain(called.error) : called.value.consume(context.getString)
  }

  function parse(lines: ParserInput[], isLast: boolean): ParsedBatch {
    const outputs: ParsedBatch['outputs'] = []
    let size = 0
    try {
      withinDeadline(() => {
        const fed = context
          .newString(JSON.stringify(lines))
          .consume((json) => context.callFunction(methods.feed, guest, json))
        if (fed.error) throw new Error(explain(fed.error).message)
        for (const input of isLast ? [...lines, undefined] : lines) {
          const output = parseLine(input)
          size += typeof output === 'string' ? output.length : 0
          if (size > MAX_OUTPUT_CHARS) throw new Error(FLOOD)
          outputs.push(output)
        }
      })
      return { outputs }
    } catch (error) {
      return { outputs, ended: `${file}: ${messageOf(error)}` }
    }
  }

  try {
    const loaded = withinDeadline(load)
    return loaded.ok ? ok({ parse }) : loaded
  } catch (error) {
    return fail(`${file}: ${messageOf(error)}`)
  }
}
