/** Text in, text out, and no effect. It is all that a parser can call outside its sandbox. */
export function convert(request: string): string {
  const [operation, text, base] = JSON.parse(request)
  switch (operation) {
    case 'atob':
      return JSON.stringify(atob(text))
    case 'btoa':
      return JSON.stringify(btoa(text))
    case 'encode':
      return JSON.stringify(Buffer.from(String(text)).toString('latin1'))
    case 'decode':
      return JSON.stringify(Buffer.from(String(text), 'latin1').toString())
    default: {
      const url = new URL(text, base ?? undefined)
      const { href, origin, protocol, host, hostname, port, pathname, search, hash } = url
      const query = [...url.searchParams]
      return JSON.stringify({ href, origin, protocol, host, hostname, port, pathname, search, hash, query })
    }
  }
}

/** Adds the web's functions that a parser may count on. It runs inside the sandbox, and is sent there as text. */
export function addWebGlobals(outside: typeof convert): void {
  const ask = (...request: unknown[]) => JSON.parse(outside(JSON.stringify(request)))
  const nothing = () => {}

  Object.assign(globalThis, {
    console: { log: nothing, info: nothing, warn: nothing, error: nothing, debug: nothing },
    atob: (text: unknown): string => ask('atob', String(text)),
    btoa: (text: unknown): string => ask('btoa', String(text)),
    structuredClone: (value: unknown): unknown => value && JSON.parse(JSON.stringify(value)),

    TextEncoder: class {
      encode(text = ''): Uint8Array {
        return Uint8Array.from(ask('encode', text), (byte: string) => byte.charCodeAt(0))
      }
    },

    TextDecoder: class {
      decode(bytes: Uint8Array): string {
        return ask('decode', Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(''))
      }
    },

    URL: class {
      href = ''
      constructor(address: unknown, base?: unknown) {
        const { query, ...parts } = ask('url', String(address), base && String(base))
        Object.assign(this, parts, { searchParams: new Map(query) })
      }
      toString(): string {
        return this.href
      }
    },
  })
}
