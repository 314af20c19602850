const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/'
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\\': '\\' }

/** One character for each byte, which is right for the ASCII that commands are made of. */
export function decodeBase64(encoded: string): string | undefined {
  const digits = encoded.replace(/[\s=]/g, '')
  if (/[^A-Za-z0-9+/]/.test(digits)) return undefined
  let text = ''
  let bits = 0
  let count = 0
  for (const digit of digits) {
    bits = ((bits << 6) | BASE64.indexOf(digit)) & 0xffff
    count += 6
    if (count >= 8) {
      count -= 8
      text += String.fromCharCode((bits >> count) & 0xff)
    }
  }
  return text
}

export function decodeHex(encoded: string): string | undefined {
  const digits = encoded.replace(/\s/g, '')
  if (/[^0-9a-f]/i.test(digits)) return undefined
  return digits.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16)))
}

export function decodeEscapes(text: string): string {
  return text.replace(/\\(x[0-9a-fA-F]{1,2}|0?[0-7]{1,3}|[nt\\])/g, (_match, code: string) => {
    const isHex = code.startsWith('x')
    return ESCAPES[code] ?? String.fromCharCode(Number.parseInt(isHex ? code.slice(1) : code, isHex ? 16 : 8))
  })
}

/** Like `printf`, it uses the format again until the values run out. */
export function formatPrintf([format = '', ...values]: string[], spend: (cost: number) => void): string {
  const template = decodeEscapes(format)
  let text = ''
  let used = 0
  do {
    spend(template.length)
    text += template.replace(/%%|%[-+ #\d.]*[a-z]/gi, (slot) => {
      if (slot === '%%') return '%'
      const value = values[used++] ?? ''
      return slot === '%b' ? decodeEscapes(value) : value
    })
  } while (used > 0 && used < values.length)
  return text
}
